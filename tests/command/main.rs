//! Tests of the `gpcogl` command. They need `glslangValidator` and `spirv-val`, as independent judges.

mod emitting;
mod errors;
mod folder;
mod reflecting;
mod run;
mod running;
mod usage;
