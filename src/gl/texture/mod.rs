//! The texture that holds an array's cells. A volume is a 2D array texture, which was measured faster than a 3D one.

mod formats;
mod texels;

use std::cell::{OnceCell, RefCell};
use std::num::NonZeroU32;
use std::rc::Rc;

use glow::{HasContext, PixelUnpackData};

use self::formats::{TexelFormat, cell_of};
use super::context::{Barrier, Gl, Usage, changes};
use super::framebuffer::Framebuffer;
use crate::cell::CellType;
use crate::error::{Result, bail, error};
use crate::extent::Extent;
use crate::rect::Rect;

pub(crate) struct Texture {
    pub(crate) gl: Rc<Gl>,
    pub(super) name: glow::Texture,
    pub(crate) cell: CellType,
    pub(crate) size: Extent,
    /// It is shared with the view.
    usage: Rc<Usage>,
    view: OnceCell<Rc<Texture>>,
    framebuffer: RefCell<Option<Framebuffer>>,
    is_owned: bool,
}

impl Texture {
    /// Its contents are arbitrary.
    pub(crate) fn new(gl: &Rc<Gl>, cell: CellType, size: Extent) -> Result<Self> {
        let TexelFormat { internal, channels: format, host_type: ty } = TexelFormat::of(cell);
        let ([width, height, depth], target) =
            ([size.width, size.height, size.depth].map(|n| n as i32), target_for(size));
        let nothing = PixelUnpackData::Slice(None);
        // SAFETY: no pointer is passed, and the version has each call.
        let allocate = || unsafe {
            let mut texture = Self::borrowed(gl, gl.create_texture()?, cell, size);
            texture.is_owned = true;
            texture.set_sampling();
            match (gl.caps.texture_storage, size.is_volume()) {
                (true, false) => gl.tex_storage_2d(target, 1, internal, width, height),
                (true, true) => gl.tex_storage_3d(target, 1, internal, width, height, depth),
                (false, false) => gl.tex_image_2d(target, 0, internal as i32, width, height, 0, format, ty, nothing),
                (false, true) => {
                    gl.tex_image_3d(target, 0, internal as i32, width, height, depth, 0, format, ty, nothing)
                }
            }
            Ok(texture)
        };
        let texture = gl.checked(|| format!("an array of {size} {cell} cells"), allocate)?;
        if gl.quirks.allocates_lazily {
            texture.bind_as_framebuffer(0)?;
        }
        Ok(texture)
    }

    /// Level 0 of a texture that the application owns.
    pub(crate) fn wrap(gl: &Rc<Gl>, name: NonZeroU32) -> Result<Self> {
        let name = glow::NativeTexture(name);
        let level = TARGETS.into_iter().find_map(|target| Self::inspect(gl, target, name));
        let Some((format, size)) = level else {
            bail!(Argument, "{} is not a GL_TEXTURE_2D or a GL_TEXTURE_2D_ARRAY with an image", name.0);
        };
        Ok(Self::borrowed(gl, name, cell_of(format)?, size))
    }

    /// What the application knows it by.
    pub(crate) fn name(&self) -> NonZeroU32 {
        self.name.0
    }

    fn borrowed(gl: &Rc<Gl>, name: glow::Texture, cell: CellType, size: Extent) -> Self {
        Self {
            gl: gl.clone(),
            name,
            cell,
            size,
            usage: Rc::default(),
            view: OnceCell::new(),
            framebuffer: RefCell::default(),
            is_owned: false,
        }
    }

    pub(super) fn target(&self) -> u32 {
        target_for(self.size)
    }

    fn is_bits(&self) -> bool {
        self.cell.as_bits() == self.cell.stored()
    }

    /// Whether it can be seen as integers. Most cells need a view, which the application's own textures may not allow.
    pub(crate) fn has_bits(&self) -> bool {
        self.is_bits() || (self.gl.caps.compute && self.is_owned)
    }

    /// The same texels as integers.
    pub(crate) fn as_bits(self: &Rc<Self>) -> Option<Rc<Self>> {
        if self.is_bits() {
            return Some(self.clone());
        }
        let (gl, cell) = (&self.gl, self.cell.as_bits());
        let make_view = gl.more.texture_view.filter(|_| self.has_bits())?;
        // SAFETY: the version has the call, and the new name has never been bound.
        let create = || unsafe {
            let mut view = Self::borrowed(gl, gl.create_texture()?, cell, self.size);
            (view.is_owned, view.usage) = (true, self.usage.clone());
            let (name, format) = (view.name.0.get(), TexelFormat::of(cell).internal);
            make_view(name, self.target(), self.name.0.get(), format, 0, 1, 0, self.size.slices());
            view.set_sampling();
            Ok(Rc::new(view))
        };
        let view = self.view.get().cloned().or_else(|| gl.checked(String::new, create).ok())?;
        Some(self.view.get_or_init(|| view).clone())
    }

    /// The same, for a texture that [has them](Self::has_bits).
    pub(crate) fn bits(self: &Rc<Self>) -> Result<Rc<Self>> {
        self.as_bits().ok_or_else(|| error!(Memory, "the device is out of memory for a view"))
    }

    fn set_sampling(&self) {
        self.bind_to_edit();
        // SAFETY: a plain call.
        SAMPLING
            .iter()
            .for_each(|&(name, value)| unsafe { self.gl.tex_parameter_i32(self.target(), name, value as i32) });
    }

    /// Whether the application has left it the cells and the size that it had. It is then left bound.
    pub(super) fn is_intact(&self) -> bool {
        Self::inspect(&self.gl, self.target(), self.name) == Some((TexelFormat::of(self.cell).internal, self.size))
    }

    /// The format and size of level 0, if the name is that of such a texture.
    fn inspect(gl: &Gl, target: u32, name: glow::Texture) -> Option<(u32, Extent)> {
        // SAFETY: each query gives one integer.
        let query = || unsafe {
            gl.is_texture(name).then(|| gl.bind_to_edit(target, name)).ok_or_else(String::new)?;
            Ok([glow::TEXTURE_INTERNAL_FORMAT, glow::TEXTURE_WIDTH, glow::TEXTURE_HEIGHT, glow::TEXTURE_DEPTH]
                .map(|what| gl.get_tex_level_parameter_i32(target, 0, what) as u32))
        };
        let Some([format, width, height, depth]) =
            gl.checked(String::new, query).ok().filter(|level| !level[1..].contains(&0))
        else {
            gl.bound.borrow_mut().textures = Default::default();
            return None;
        };
        Some((format, Extent::new(width, height).with_depth(if target == glow::TEXTURE_2D { 0 } else { depth })))
    }

    pub(crate) fn bytes(&self) -> usize {
        self.stored_bytes(Rect::sized(self.size))
    }

    pub(crate) fn stored_bytes(&self, rect: Rect) -> usize {
        rect.cells() * self.cell.texel_bytes()
    }

    /// How many rows of `rect` fit in this many stored bytes. It is at least one.
    pub(crate) fn rows_within(&self, rect: Rect, bytes: usize) -> u32 {
        (bytes / (rect.width as usize * self.cell.texel_bytes())).clamp(1, rect.rows() as usize) as u32
    }

    /// For the next launch.
    pub(crate) fn bind_as_input(&self, unit: u32) {
        self.gl.before_launch(&self.usage, Barrier::Textures, false);
        self.gl.bind_to_unit(unit, self.target(), self.name);
    }

    fn bind_to_edit(&self) {
        self.gl.before_access(&self.usage);
        self.gl.bind_to_edit(self.target(), self.name);
    }

    /// For the next launch, of a compute shader.
    pub(crate) fn bind_as_output(&self, unit: u32) {
        self.gl.before_launch(&self.usage, Barrier::Textures, true);
        if changes(&mut self.gl.bound.borrow_mut().images[unit as usize], self.name) {
            // SAFETY: the texture is live, and only compute shaders, which need OpenGL 4.3, have output images.
            unsafe {
                self.gl.bind_image_texture(
                    unit,
                    Some(self.name),
                    0,
                    self.size.is_volume(),
                    0,
                    glow::WRITE_ONLY,
                    TexelFormat::of(self.cell).internal,
                )
            };
        }
    }

    /// Makes a slice of it what is drawn to and read from.
    pub(crate) fn bind_as_framebuffer(&self, slice: u32) -> Result<()> {
        self.gl.before_access(&self.usage);
        match &mut *self.framebuffer.borrow_mut() {
            Some(framebuffer) => framebuffer.bind(&[self], slice),
            missing => *missing = Some(Framebuffer::new(&self.gl, &[self], slice)?),
        }
        Ok(())
    }

    /// Makes a slice of each what is drawn to, in order, for as long as the result lives.
    pub(crate) fn bind_all_as_framebuffer(textures: &[Rc<Self>], slice: u32) -> Result<Framebuffer> {
        textures.iter().for_each(|texture| texture.gl.before_access(&texture.usage));
        Framebuffer::new(&textures[0].gl, textures, slice)
    }
}

/// For a flat array, and for a volume.
pub(super) const TARGETS: [u32; 2] = [glow::TEXTURE_2D, glow::TEXTURE_2D_ARRAY];

fn target_for(size: Extent) -> u32 {
    TARGETS[usize::from(size.is_volume())]
}

pub(super) const SAMPLING: [(u32, u32); 4] = [
    (glow::TEXTURE_MIN_FILTER, glow::NEAREST),
    (glow::TEXTURE_MAG_FILTER, glow::NEAREST),
    (glow::TEXTURE_WRAP_S, glow::CLAMP_TO_EDGE),
    (glow::TEXTURE_WRAP_T, glow::CLAMP_TO_EDGE),
];

impl Drop for Texture {
    fn drop(&mut self) {
        // GL reuses names.
        self.framebuffer.take();
        let bound = &mut *self.gl.bound.borrow_mut();
        bound.textures.iter_mut().chain(&mut bound.images).for_each(|unit| _ = unit.take_if(|name| *name == self.name));
        if self.is_owned {
            // SAFETY: this is the only owner.
            unsafe { self.gl.delete_texture(self.name) }
        }
    }
}
