//! What a program keeps, and the steps from it to a driver's GLSL.

mod checked;
pub(crate) mod fusion;
mod generate;
mod routine;
mod shader;
#[cfg(test)]
mod tests;

pub(crate) use self::checked::Kernel;
pub(crate) use self::generate::Request;
pub(crate) use self::shader::Shader;
