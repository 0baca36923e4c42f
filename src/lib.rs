//! Computes on any GPU through OpenGL.
//!
//! Upload 2D arrays or volumes, compile a GLSL fragment shader, run it once for each cell and download the result. The
//! shader is compiled into a compute shader, and tuned for the device while it runs.
//!
//! ```
//! use gpcogl::{CellType, Context, Rect, Settings};
//!
//! let context = Context::new(Settings::from_env())?;
//! let scale = context.compile(
//!     "#version 140
//!      uniform sampler2DRect a;
//!      uniform float gain;
//!      out float result;
//!      void main() { result = gain * texture(a, gl_FragCoord.xy).r; }",
//! )?;
//! let a = context.array_init(CellType::FLOAT, &[1.0f32, 2.0, 3.0, 4.0], 2, 2)?;
//! context.compute(scale, Some(a), Rect::ALL, [("a", a.into()), ("gain", 10.0.into())])?;
//!
//! let mut cells = [0.0f32; 4];
//! context.array_get(&mut cells, a, Rect::ALL)?;
//! assert_eq!(cells, [10.0, 20.0, 30.0, 40.0]);
//! # Ok::<(), gpcogl::Error>(())
//! ```
//!
//! This is the safe Rust API. The C API in `gpcogl.h` is a thin layer over it.

mod cache;
mod capi;
mod cell;
mod compiler;
mod context;
mod error;
mod extent;
mod gl;
mod id;
mod os;
mod rect;
mod runtime;
mod settings;

pub use cell::{CellType, Edge, Filter, Format, Operation, Scalar};
pub use compiler::{Options, Resource, ResourceKind, TargetEnv, Variant};
pub use context::{Axes, Builder, Context, Direction, HostMemory, ScanKind, Transfer, Value, validate};
pub use error::{Error, ErrorKind, Result};
pub use gl::{Device, DeviceInfo, HostGl, devices};
pub use id::{ArrayId, BufferId, CounterId, ProgramId, RecordingId};
pub use rect::Rect;
pub use settings::{Fusing, Settings, WindowSettings};
