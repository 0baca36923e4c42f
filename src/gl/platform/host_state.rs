//! Borrowing the application's GL context: sets the state that our work needs, and puts the application's back.

use std::num::NonZeroU32;
use std::rc::Rc;

use glow::HasContext;

use crate::error::ErrorKind;
use crate::gl::context::{Bound, Gl};
use crate::gl::texture::{SAMPLING, TARGETS, Texture};

/// The pixel transfer of a compatibility profile, which glow does not name: each scale, then each bias.
const PIXEL_SCALES: [u32; 4] = [0x0D14, 0x0D18, 0x0D1A, 0x0D1C];
const PIXEL_BIASES: [u32; 4] = [0x0D15, 0x0D19, 0x0D1B, 0x0D1D];
const MAP_COLOR: u32 = 0x0D10;
const ALPHA_TEST: u32 = 0x0BC0;
const POLYGON_STIPPLE: u32 = 0x0B42;
const CLAMP_FRAGMENT_COLOR: u32 = 0x891B;

/// How many texture units, image units and storage bindings our work can touch.
#[derive(Clone, Copy)]
pub(crate) struct Reach {
    pub(crate) units: u32,
    pub(crate) outputs: u32,
    pub(crate) buffers: u32,
}

type Undo = Box<dyn FnOnce(&Gl)>;

/// Puts everything back when it is dropped.
pub(crate) struct Visit {
    gl: Rc<Gl>,
    undo: Vec<Undo>,
}

fn name(value: i32) -> Option<NonZeroU32> {
    NonZeroU32::new(value as u32)
}

/// A texture that the application had bound may be one that we then delete.
fn live(gl: &Gl, texture: i32) -> Option<glow::Texture> {
    // SAFETY: a plain call.
    name(texture).map(glow::NativeTexture).filter(|&texture| unsafe { gl.is_texture(texture) })
}

impl Visit {
    pub(crate) fn begin(gl: &Rc<Gl>, reach: Reach) -> Self {
        *gl.bound.borrow_mut() = Bound::default();
        // The application's own errors must not be taken for ours.
        while gl.take_error().is_some_and(|error| error.kind() != ErrorKind::Device) {}
        let mut visit = Self { gl: gl.clone(), undo: Vec::with_capacity(32) };
        // SAFETY: each name is used only in a version and profile that has it, and each query has room for its answer.
        unsafe {
            visit.save_bindings();
            visit.save_textures(reach);
            visit.save_images_and_storage(reach);
            visit.reset_transfers();
            visit.reset_drawing(reach);
        }
        visit
    }

    fn later(&mut self, undo: impl FnOnce(&Gl) + 'static) {
        self.undo.push(Box::new(undo));
    }

    /// Changes one piece of state from `now` to `wanted` for the visit.
    fn set<T: PartialEq + 'static>(&mut self, now: T, wanted: T, set: impl Fn(&Gl, T) + 'static) {
        if now != wanted {
            set(&self.gl, wanted);
            self.later(move |gl| set(gl, now));
        }
    }

    /// # Safety
    /// As for any GL call.
    unsafe fn save_bindings(&mut self) {
        let (gl, version) = (self.gl.clone(), self.gl.caps.info.version);
        // SAFETY: by the contract above. A program may have lived only while it was bound, so it is checked.
        unsafe {
            let get = |what: u32| gl.get_parameter_i32(what);
            if version >= (4, 0) {
                let is_capturing =
                    get(glow::TRANSFORM_FEEDBACK_ACTIVE) != 0 && get(glow::TRANSFORM_FEEDBACK_PAUSED) == 0;
                self.set(is_capturing, false, |gl, on| {
                    if on { gl.resume_transform_feedback() } else { gl.pause_transform_feedback() }
                });
            }
            let [program, array, draw, read, unit] = [
                glow::CURRENT_PROGRAM,
                glow::VERTEX_ARRAY_BINDING,
                glow::DRAW_FRAMEBUFFER_BINDING,
                glow::READ_FRAMEBUFFER_BINDING,
                glow::ACTIVE_TEXTURE,
            ]
            .map(get);
            self.later(move |gl| {
                gl.use_program(name(program).map(glow::NativeProgram).filter(|&program| gl.is_program(program)));
                gl.bind_vertex_array(name(array).map(glow::NativeVertexArray));
                gl.bind_framebuffer(glow::DRAW_FRAMEBUFFER, name(draw).map(glow::NativeFramebuffer));
                gl.bind_framebuffer(glow::READ_FRAMEBUFFER, name(read).map(glow::NativeFramebuffer));
                gl.active_texture(unit as u32);
            });
            for (target, binding, since) in [
                (glow::ARRAY_BUFFER, glow::ARRAY_BUFFER_BINDING, (3, 0)),
                (glow::PIXEL_PACK_BUFFER, glow::PIXEL_PACK_BUFFER_BINDING, (3, 0)),
                (glow::PIXEL_UNPACK_BUFFER, glow::PIXEL_UNPACK_BUFFER_BINDING, (3, 0)),
                (glow::COPY_WRITE_BUFFER, glow::COPY_WRITE_BUFFER_BINDING, (3, 1)),
                (glow::SHADER_STORAGE_BUFFER, glow::SHADER_STORAGE_BUFFER_BINDING, (4, 3)),
                (glow::QUERY_BUFFER, glow::QUERY_BUFFER_BINDING, (4, 4)),
            ] {
                if version >= since {
                    let buffer = name(get(binding)).map(glow::NativeBuffer);
                    gl.bind_buffer(target, None);
                    self.later(move |gl| gl.bind_buffer(target, buffer));
                }
            }
        }
    }

    /// # Safety
    /// As for any GL call.
    unsafe fn save_textures(&mut self, reach: Reach) {
        let (gl, version) = (self.gl.clone(), self.gl.caps.info.version);
        // SAFETY: by the contract above.
        unsafe {
            let get = |what: u32| gl.get_parameter_i32(what);
            for unit in (0..reach.units).chain([gl.caps.info.max_inputs]) {
                gl.active_texture(glow::TEXTURE0 + unit);
                let textures = [glow::TEXTURE_BINDING_2D, glow::TEXTURE_BINDING_2D_ARRAY].map(get);
                let of_buffer = (version == (4, 2)).then(|| get(glow::TEXTURE_BINDING_BUFFER));
                self.later(move |gl| {
                    gl.active_texture(glow::TEXTURE0 + unit);
                    TARGETS
                        .into_iter()
                        .zip(textures)
                        .for_each(|(target, texture)| gl.bind_texture(target, live(gl, texture)));
                    of_buffer.into_iter().for_each(|texture| gl.bind_texture(glow::TEXTURE_BUFFER, live(gl, texture)));
                });
                if version >= (3, 3) {
                    self.set(get(glow::SAMPLER_BINDING), 0, move |gl, sampler| {
                        gl.bind_sampler(unit, name(sampler).map(glow::NativeSampler))
                    });
                }
            }
        }
    }

    /// # Safety
    /// As for any GL call.
    unsafe fn save_images_and_storage(&mut self, reach: Reach) {
        let (gl, version) = (self.gl.clone(), self.gl.caps.info.version);
        // SAFETY: by the contract above.
        unsafe {
            for unit in (0..reach.outputs).filter(|_| version >= (4, 2)) {
                let [texture, level, layered, layer, access, format] = [
                    glow::IMAGE_BINDING_NAME,
                    glow::IMAGE_BINDING_LEVEL,
                    glow::IMAGE_BINDING_LAYERED,
                    glow::IMAGE_BINDING_LAYER,
                    glow::IMAGE_BINDING_ACCESS,
                    glow::IMAGE_BINDING_FORMAT,
                ]
                .map(|what| gl.get_parameter_indexed_i32(what, unit));
                self.later(move |gl| {
                    gl.bind_image_texture(
                        unit,
                        live(gl, texture),
                        level,
                        layered != 0,
                        layer,
                        access as u32,
                        format as u32,
                    )
                });
            }
            for binding in (0..reach.buffers).filter(|_| gl.caps.compute) {
                let buffer = name(gl.get_parameter_indexed_i32(glow::SHADER_STORAGE_BUFFER_BINDING, binding));
                let [start, size] = [glow::SHADER_STORAGE_BUFFER_START, glow::SHADER_STORAGE_BUFFER_SIZE]
                    .map(|what| gl.get_parameter_indexed_i64(what, binding));
                self.later(move |gl| match (buffer, gl.more.bind_buffer_range) {
                    (Some(buffer), Some(bind)) if size > 0 => {
                        bind(glow::SHADER_STORAGE_BUFFER, binding, buffer.get(), start as isize, size as isize)
                    }
                    _ => gl.bind_buffer_base(glow::SHADER_STORAGE_BUFFER, binding, buffer.map(glow::NativeBuffer)),
                });
            }
        }
    }

    /// # Safety
    /// As for any GL call.
    unsafe fn reset_transfers(&mut self) {
        use glow::*;
        let gl = self.gl.clone();
        // SAFETY: by the contract above.
        unsafe {
            let zeros = [
                PACK_IMAGE_HEIGHT,
                PACK_SKIP_IMAGES,
                PACK_ROW_LENGTH,
                PACK_SKIP_ROWS,
                PACK_SKIP_PIXELS,
                PACK_SWAP_BYTES,
                UNPACK_IMAGE_HEIGHT,
                UNPACK_SKIP_IMAGES,
                UNPACK_ROW_LENGTH,
                UNPACK_SKIP_ROWS,
                UNPACK_SKIP_PIXELS,
                UNPACK_SWAP_BYTES,
            ];
            for (what, wanted) in
                zeros.map(|what| (what, 0)).into_iter().chain([(PACK_ALIGNMENT, 1), (UNPACK_ALIGNMENT, 1)])
            {
                self.set(gl.get_parameter_i32(what), wanted, move |gl, value| gl.pixel_store_i32(what, value));
            }
            if let Some(clamp) = gl.more.clamp_color {
                for what in
                    [CLAMP_READ_COLOR].into_iter().chain(gl.caps.is_compatibility.then_some(CLAMP_FRAGMENT_COLOR))
                {
                    self.set(gl.get_parameter_i32(what) as u32, FIXED_ONLY, move |_, value| clamp(what, value));
                }
            }
            if let Some(transfer) = gl.more.pixel_transfer.filter(|_| gl.caps.is_compatibility) {
                for (what, wanted) in PIXEL_SCALES
                    .map(|what| (what, 1.0))
                    .into_iter()
                    .chain(PIXEL_BIASES.map(|what| (what, 0.0)))
                    .chain([(MAP_COLOR, 0.0)])
                {
                    self.set(gl.get_parameter_f32(what), wanted, move |_, value| transfer(what, value));
                }
            }
        }
    }

    /// # Safety
    /// As for any GL call.
    unsafe fn reset_drawing(&mut self, reach: Reach) {
        use glow::*;
        let gl = self.gl.clone();
        // SAFETY: by the contract above.
        unsafe {
            let mut switches = vec![CULL_FACE, RASTERIZER_DISCARD, COLOR_LOGIC_OP, POLYGON_SMOOTH, DITHER];
            // NVIDIA restarts also where there is no index buffer.
            switches.extend((gl.caps.info.version >= (3, 1)).then_some(PRIMITIVE_RESTART));
            switches.extend(CLIP_DISTANCE0..=CLIP_DISTANCE7);
            switches.extend([ALPHA_TEST, POLYGON_STIPPLE].into_iter().filter(|_| gl.caps.is_compatibility));
            switches.extend((!gl.caps.viewport_arrays).then_some(SCISSOR_TEST));
            for what in switches {
                self.set(gl.is_enabled(what), false, move |gl, on| if on { gl.enable(what) } else { gl.disable(what) });
            }
            let indexed = |what: u32, index: u32| {
                let mut values = [0; 4];
                gl.more.get_integer_indexed.inspect(|get| get(what, index, values.as_mut_ptr()));
                values.map(|value| value != 0)
            };
            let blends = (0..reach.outputs).map(|index| (BLEND, index));
            for (what, index) in blends.chain(gl.caps.viewport_arrays.then_some((SCISSOR_TEST, 0))) {
                let is_on = gl.more.is_enabled_indexed.is_some_and(|is_enabled| is_enabled(what, index) != 0);
                self.set(is_on, false, move |gl, on| {
                    if on { gl.enable_draw_buffer(what, index) } else { gl.disable_draw_buffer(what, index) }
                });
            }
            for index in 0..reach.outputs {
                self.set(indexed(COLOR_WRITEMASK, index), [true; 4], move |gl, [r, g, b, a]| {
                    gl.color_mask_draw_buffer(index, r, g, b, a)
                });
            }
            let (mut modes, mut viewport) = ([0; 2], [0.0; 4]);
            gl.get_parameter_i32_slice(POLYGON_MODE, &mut modes);
            let modes = [modes[0], if gl.caps.is_compatibility { modes[1] } else { modes[0] }].map(|mode| mode as u32);
            self.set(modes, [FILL; 2], |gl, [front, back]| {
                gl.polygon_mode(FRONT_AND_BACK, front);
                if back != front {
                    gl.polygon_mode(BACK, back);
                }
            });
            gl.get_parameter_f32_slice(VIEWPORT, &mut viewport);
            self.later(move |gl| gl.set_viewport(viewport));
        }
    }

    /// Gives a texture that the application can see the parameters that ours have. Returns whether it is still the
    /// texture that it was.
    pub(crate) fn adjust(&mut self, texture: &Texture) -> bool {
        let (gl, target, name) = (self.gl.clone(), texture.target(), texture.name);
        if !texture.is_intact() {
            return false;
        }
        let swizzles =
            (glow::TEXTURE_SWIZZLE_R..).zip(glow::RED..=glow::ALPHA).filter(|_| gl.caps.info.version >= (3, 3));
        for (what, wanted) in SAMPLING.into_iter().chain([(glow::TEXTURE_BASE_LEVEL, 0)]).chain(swizzles) {
            // SAFETY: `is_intact` left the texture bound. It is bound again only if it is still live.
            unsafe {
                self.set(gl.get_tex_parameter_i32(target, what), wanted as i32, move |gl, value| {
                    if gl.is_texture(name) {
                        gl.bind_to_edit(target, name);
                        gl.tex_parameter_i32(target, what, value);
                    }
                });
            }
        }
        true
    }
}

impl Drop for Visit {
    fn drop(&mut self) {
        // The application may use what we wrote in any way, and its calls must not be blamed for our errors.
        self.gl.publish_launches();
        self.undo.drain(..).rev().for_each(|undo| undo(&self.gl));
    }
}
