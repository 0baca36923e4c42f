//! What a program keeps, and the steps from it to a driver's GLSL.

pub(crate) mod fusion;
mod generate;
mod reflected;
mod routine;
mod shader;
#[cfg(test)]
mod tests;

pub(crate) use self::generate::Request;
pub(crate) use self::reflected::Kernel;
pub(crate) use self::shader::Shader;
