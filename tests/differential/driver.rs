//! The independent answer: the driver compiles the shader as it was written, and draws with it.

use std::ffi::{CStr, c_void};

use glow::HasContext;
use glutin::api::egl::{context::PossiblyCurrentContext, device::Device, display::Display};
use glutin::config::{Api, ConfigSurfaceTypes, ConfigTemplateBuilder};
use glutin::context::{ContextApi, ContextAttributesBuilder, GlProfile};
use glutin::display::GetGlDisplay;
use glutin::prelude::*;
use gpcogl::Scalar;

use crate::call::Call;
use crate::case::{Case, Constant};
use crate::grid::Grid;
use crate::types::{Vector, Version};

/// One triangle that covers the viewport.
const VERTEX_SHADER: &str = "void main() {
    gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.0, 1.0);
}";

/// A compatibility context. It is not `Send`, and stays current on the thread that opened it.
pub struct Driver {
    pub gl: glow::Context,
    context: PossiblyCurrentContext,
}

impl Driver {
    /// Opens the device whose `GL_RENDERER` is given.
    pub fn open(renderer: &str) -> Self {
        let devices = Device::query_devices().expect("EGL lists its devices");
        devices
            .filter_map(|device| Self::on_device(&device))
            // SAFETY: the context was just made current.
            .find(|driver| unsafe { driver.gl.get_parameter_string(glow::RENDERER) } == renderer)
            .unwrap_or_else(|| panic!("no compatibility context on {renderer}"))
    }

    pub fn on_first_device() -> Self {
        let first = Device::query_devices().expect("EGL lists its devices").next();
        first.and_then(|device| Self::on_device(&device)).expect("a compatibility context on the first device")
    }

    pub fn function(&self, name: &CStr) -> *const c_void {
        self.context.display().get_proc_address(name)
    }

    fn on_device(device: &Device) -> Option<Self> {
        let template =
            ConfigTemplateBuilder::new().with_api(Api::OPENGL).with_surface_type(ConfigSurfaceTypes::empty()).build();
        let attributes = ContextAttributesBuilder::new()
            .with_context_api(ContextApi::OpenGl(None))
            .with_profile(GlProfile::Compatibility)
            .build(None);
        // SAFETY: no native handle is passed, and GL is loaded once the context is current.
        unsafe {
            let display = Display::with_device(device, None).ok()?;
            let config = display.find_configs(template).ok()?.next()?;
            let context = display.create_context(&config, &attributes).ok()?;
            let context = context.make_current_surfaceless().ok()?;
            let gl = glow::Context::from_loader_function_cstr(|name| display.get_proc_address(name));
            gl.bind_vertex_array(gl.create_vertex_array().ok());
            gl.bind_framebuffer(glow::FRAMEBUFFER, gl.create_framebuffer().ok());
            Some(Self { gl, context })
        }
    }

    /// Compiles a case in its own version or, if the driver refuses that, in the driver's highest.
    pub fn compile(&self, case: &Case) -> Result<Program<'_>, String> {
        let text = case.text_with_slice_uniform();
        self.link(case.version, &text).or_else(|log| {
            let gl_version = self.gl.version();
            let highest = Version { number: gl_version.major * 100 + gl_version.minor * 10, profile: "compatibility" };
            eprintln!("{}: the driver gets it as {}, since {log}", case.name, highest.number);
            self.link(highest, &text).map_err(|_| log)
        })
    }

    fn link(&self, version: Version, text: &str) -> Result<Program<'_>, String> {
        let gl = &self.gl;
        let vertex_version = Version { number: version.number.max(130), ..version };
        let stages = [
            (glow::FRAGMENT_SHADER, version.heading(text)),
            (glow::VERTEX_SHADER, vertex_version.heading(VERTEX_SHADER)),
        ];
        // SAFETY: the context is current, and every object is its own.
        unsafe {
            let program = Program { gl, id: gl.create_program()? };
            for (stage, source) in stages {
                let shader = gl.create_shader(stage)?;
                gl.shader_source(shader, &source);
                gl.compile_shader(shader);
                gl.attach_shader(program.id, shader);
                // It lives on for as long as it is attached.
                gl.delete_shader(shader);
                if !gl.get_shader_compile_status(shader) {
                    return Err(gl.get_shader_info_log(shader));
                }
            }
            gl.link_program(program.id);
            if !gl.get_program_link_status(program.id) {
                return Err(gl.get_program_info_log(program.id));
            }
            Ok(program)
        }
    }
}

impl Drop for Driver {
    fn drop(&mut self) {
        self.context.make_not_current_in_place().expect("EGL releases the context");
    }
}

pub struct Program<'a> {
    gl: &'a glow::Context,
    id: glow::Program,
}

impl Program<'_> {
    /// Returns the whole output array as the call leaves it.
    pub fn run(&self, call: &Call) -> Grid {
        let gl = self.gl;
        let area = call.area;
        // Three components need not be renderable, so every target has four.
        let mut target = with_components(&call.dst, 4);
        let (width, height) = (target.width as i32, target.height as i32);
        let (_, layout, word) = formats(target.cell);
        // SAFETY: the context is current, and `target` holds exactly the pixels that are read.
        unsafe {
            gl.use_program(Some(self.id));
            let kind = if target.depth > 0 { glow::TEXTURE_3D } else { glow::TEXTURE_2D };
            let mut textures = vec![self.upload(0, kind, glow::NEAREST, &target)];
            gl.bind_texture(kind, None);
            for (unit, (input, grid)) in (0..).zip(&call.inputs) {
                let grid = grid.as_ref().unwrap_or(&call.dst);
                let kind = match grid.depth {
                    0 if input.is_rectangle => glow::TEXTURE_RECTANGLE,
                    0 => glow::TEXTURE_2D,
                    _ => glow::TEXTURE_3D,
                };
                let filter = if input.is_linear { glow::LINEAR } else { glow::NEAREST };
                textures.push(self.upload(unit, kind, filter, grid));
                let location = gl.get_uniform_location(self.id, &input.name);
                gl.uniform_1_i32(location.as_ref(), unit as i32);
            }
            for (constant, numbers) in &call.constants {
                self.set(constant, numbers);
            }
            gl.viewport(area.x as i32, area.y as i32, area.width as i32, area.height as i32);
            for (z, pixels) in (0..).zip(target.words.chunks_mut(4 * (width * height) as usize)) {
                let (attachment, texture) = (glow::COLOR_ATTACHMENT0, Some(textures[0]));
                match target.depth {
                    0 => gl.framebuffer_texture(glow::FRAMEBUFFER, attachment, texture, 0),
                    _ => gl.framebuffer_texture_layer(glow::FRAMEBUFFER, attachment, texture, 0, z as i32),
                }
                if area.depth == 0 || (area.z..area.z + area.depth).contains(&z) {
                    gl.uniform_1_i32(gl.get_uniform_location(self.id, "own_slice").as_ref(), z as i32);
                    gl.draw_arrays(glow::TRIANGLES, 0, 3);
                }
                let pixels = glow::PixelPackData::Slice(Some(bytemuck::cast_slice_mut(pixels)));
                gl.read_pixels(0, 0, width, height, layout, word, pixels);
            }
            textures.into_iter().for_each(|texture| gl.delete_texture(texture));
            assert_eq!(gl.get_error(), glow::NO_ERROR, "the driver refused {call}");
        }
        with_components(&target, call.dst.cell.components).rounded()
    }

    fn upload(&self, unit: u32, kind: u32, filter: u32, grid: &Grid) -> glow::Texture {
        let gl = self.gl;
        let (width, height) = (grid.width as i32, grid.height as i32);
        let (storage, layout, word) = formats(grid.cell);
        let pixels = glow::PixelUnpackData::Slice(Some(bytemuck::cast_slice(&grid.words)));
        // SAFETY: the context is current, and the grid holds exactly the pixels that are sent.
        unsafe {
            let texture = gl.create_texture().expect("a texture");
            gl.active_texture(glow::TEXTURE0 + unit);
            gl.bind_texture(kind, Some(texture));
            match grid.depth as i32 {
                0 => gl.tex_image_2d(kind, 0, storage as i32, width, height, 0, layout, word, pixels),
                depth => gl.tex_image_3d(kind, 0, storage as i32, width, height, depth, 0, layout, word, pixels),
            }
            for (parameter, value) in [
                (glow::TEXTURE_MIN_FILTER, filter),
                (glow::TEXTURE_MAG_FILTER, filter),
                (glow::TEXTURE_WRAP_S, glow::CLAMP_TO_EDGE),
                (glow::TEXTURE_WRAP_T, glow::CLAMP_TO_EDGE),
                (glow::TEXTURE_WRAP_R, glow::CLAMP_TO_EDGE),
            ] {
                gl.tex_parameter_i32(kind, parameter, value as i32);
            }
            texture
        }
    }

    fn set(&self, constant: &Constant, numbers: &[f64]) {
        let gl = self.gl;
        let floats: Vec<_> = numbers.iter().map(|&n| n as f32).collect();
        let ints: Vec<_> = numbers.iter().map(|&n| n as i32).collect();
        let uints: Vec<_> = numbers.iter().map(|&n| n as u32).collect();
        let rows = constant.column.components;
        // SAFETY: the context is current, and each slice has the length that its call reads.
        unsafe {
            let location = gl.get_uniform_location(self.id, &constant.name);
            let at = location.as_ref();
            match (constant.column.scalar, numbers.len() / rows, rows) {
                (Scalar::Float, 1, 1) => gl.uniform_1_f32_slice(at, &floats),
                (Scalar::Float, 1, 2) => gl.uniform_2_f32_slice(at, &floats),
                (Scalar::Float, 1, 3) => gl.uniform_3_f32_slice(at, &floats),
                (Scalar::Float, 1, 4) => gl.uniform_4_f32_slice(at, &floats),
                (Scalar::Int, 1, 1) => gl.uniform_1_i32_slice(at, &ints),
                (Scalar::Int, 1, 2) => gl.uniform_2_i32_slice(at, &ints),
                (Scalar::Int, 1, 3) => gl.uniform_3_i32_slice(at, &ints),
                (Scalar::Int, 1, 4) => gl.uniform_4_i32_slice(at, &ints),
                (Scalar::Uint, 1, 1) => gl.uniform_1_u32_slice(at, &uints),
                (Scalar::Uint, 1, 2) => gl.uniform_2_u32_slice(at, &uints),
                (Scalar::Uint, 1, 3) => gl.uniform_3_u32_slice(at, &uints),
                (Scalar::Uint, 1, 4) => gl.uniform_4_u32_slice(at, &uints),
                (Scalar::Float, 2, 2) => gl.uniform_matrix_2_f32_slice(at, false, &floats),
                (Scalar::Float, 3, 2) => gl.uniform_matrix_3x2_f32_slice(at, false, &floats),
                (Scalar::Float, 3, 3) => gl.uniform_matrix_3_f32_slice(at, false, &floats),
                (Scalar::Float, 4, 4) => gl.uniform_matrix_4_f32_slice(at, false, &floats),
                _ => panic!("no way to pass {numbers:?} to {}", constant.name),
            }
        }
    }
}

impl Drop for Program<'_> {
    fn drop(&mut self) {
        // SAFETY: the context is current, and the program is its own.
        unsafe { self.gl.delete_program(self.id) }
    }
}

/// GL's internal format, pixel format and pixel type for a cell.
fn formats(cell: Vector) -> (u32, u32, u32) {
    use glow::*;
    let integer_layouts = [RED_INTEGER, RG_INTEGER, RGB_INTEGER, RGBA_INTEGER];
    let (storages, layouts, word) = match cell.scalar {
        Scalar::Float => ([R32F, RG32F, RGB32F, RGBA32F], [RED, RG, RGB, RGBA], FLOAT),
        Scalar::Int => ([R32I, RG32I, RGB32I, RGBA32I], integer_layouts, INT),
        _ => ([R32UI, RG32UI, RGB32UI, RGBA32UI], integer_layouts, UNSIGNED_INT),
    };
    (storages[cell.components - 1], layouts[cell.components - 1], word)
}

/// Cuts every cell short, or pads it with zeros.
fn with_components(grid: &Grid, components: usize) -> Grid {
    let cells = grid.cells().map(|cell| cell.iter().chain(&[0; 3]).take(components));
    Grid { cell: Vector { components, ..grid.cell }, words: cells.flatten().copied().collect(), ..*grid }
}
