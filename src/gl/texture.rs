//! The texture that holds an array's cells.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use glow::{HasContext, PixelPackData, PixelUnpackData};

use super::buffer::Pinned;
use super::context::{Fence, Gl, Usage, changes};
use super::formats::{TexelFormat, cell_of};
use crate::cell::{CellType, Scalar};
use crate::error::{Result, bail};
use crate::extent::{Extent, Point};
use crate::rect::Rect;

pub(crate) struct Texture {
    pub(crate) gl: Rc<Gl>,
    pub(crate) name: glow::Texture,
    pub(crate) cell: CellType,
    pub(crate) size: Extent,
    /// It is shared with the view.
    pub(crate) usage: Rc<Usage>,
    view: OnceCell<Rc<Texture>>,
    framebuffer: RefCell<Option<Framebuffer>>,
    is_owned: bool,
}

impl Texture {
    /// Its contents are arbitrary.
    pub(crate) fn new(gl: &Rc<Gl>, cell: CellType, size: Extent) -> Result<Self> {
        let TexelFormat { internal, channels: format, host_type: ty } = TexelFormat::of(cell);
        let [width, height] = [size.width as i32, size.height as i32];
        // SAFETY: no pointer is passed, and the version has each call.
        let allocate = || unsafe {
            let mut texture = Self::borrowed(gl, gl.create_texture()?, cell, size);
            texture.is_owned = true;
            texture.set_sampling();
            match gl.caps.texture_storage {
                true => gl.tex_storage_2d(glow::TEXTURE_2D, 1, internal, width, height),
                false => gl.tex_image_2d(
                    glow::TEXTURE_2D,
                    0,
                    internal as i32,
                    width,
                    height,
                    0,
                    format,
                    ty,
                    PixelUnpackData::Slice(None),
                ),
            }
            Ok(texture)
        };
        let texture = gl.checked(|| format!("an array of {size} {cell} cells"), allocate)?;
        // NVIDIA allocates at the first use, and moves the cells through the host when a framebuffer first takes the
        // texture, as a download makes it do. That takes 40 times as long as the download.
        if gl.caps.info.is_gpu {
            texture.bind_as_framebuffer()?;
        }
        Ok(texture)
    }

    /// A texture that the application owns.
    pub(crate) fn borrowed(gl: &Rc<Gl>, name: glow::Texture, cell: CellType, size: Extent) -> Self {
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

    fn is_bits(&self) -> bool {
        self.cell.as_bits() == self.cell.stored()
    }

    /// Whether it can be seen as integers. Floats need a view, which the application's own textures may not allow.
    pub(crate) fn has_bits(&self) -> bool {
        self.is_bits() || (self.gl.caps.compute && self.is_owned)
    }

    /// The same texels as integers.
    pub(crate) fn as_bits(self: &Rc<Self>) -> Option<Rc<Self>> {
        if self.is_bits() {
            return Some(self.clone());
        }
        let (gl, cell) = (&self.gl, self.cell.as_bits());
        let make_view = gl.missing.texture_view.filter(|_| self.has_bits())?;
        // SAFETY: the version has the call, and the new name has never been bound.
        let create = || unsafe {
            let mut view = Self::borrowed(gl, gl.create_texture()?, cell, self.size);
            (view.is_owned, view.usage) = (true, self.usage.clone());
            make_view(
                view.name.0.get(),
                glow::TEXTURE_2D,
                self.name.0.get(),
                TexelFormat::of(cell).internal,
                0,
                1,
                0,
                1,
            );
            view.set_sampling();
            Ok(Rc::new(view))
        };
        let view = self.view.get().cloned().or_else(|| gl.checked(String::new, create).ok())?;
        Some(self.view.get_or_init(|| view).clone())
    }

    fn set_sampling(&self) {
        self.bind_to_edit();
        // SAFETY: a plain call.
        SAMPLING
            .iter()
            .for_each(|&(name, value)| unsafe { self.gl.tex_parameter_i32(glow::TEXTURE_2D, name, value as i32) });
    }

    /// The cells and size of level 0 of any texture name. It is left bound.
    pub(crate) fn inspect(gl: &Gl, name: glow::Texture) -> Result<(CellType, Extent)> {
        // SAFETY: each query gives one integer.
        let query = || unsafe {
            gl.is_texture(name).then(|| gl.bind_to_edit(name)).ok_or_else(String::new)?;
            Ok([glow::TEXTURE_INTERNAL_FORMAT, glow::TEXTURE_WIDTH, glow::TEXTURE_HEIGHT]
                .map(|what| gl.get_tex_level_parameter_i32(glow::TEXTURE_2D, 0, what) as u32))
        };
        let Some([format, width, height]) = gl.checked(String::new, query).ok().filter(|level| level[1] > 0) else {
            gl.bound.borrow_mut().textures = Default::default();
            bail!(Argument, "{} is not a GL_TEXTURE_2D with an image", name.0);
        };
        Ok((cell_of(format)?, Extent::new(width, height)))
    }

    pub(crate) fn bytes(&self) -> usize {
        self.stored_bytes(Rect::sized(self.size))
    }

    pub(crate) fn stored_bytes(&self, rect: Rect) -> usize {
        rect.cells() * self.cell.texel_bytes()
    }

    /// How many rows of `rect` fit in this many stored bytes. It is at least one.
    pub(crate) fn rows_within(&self, rect: Rect, bytes: usize) -> u32 {
        (bytes / self.stored_bytes(Rect { height: 1, ..rect })).clamp(1, rect.height as usize) as u32
    }

    pub(crate) fn bind(&self, unit: u32) {
        self.gl.bind_to_unit(unit, self.name);
    }

    fn bind_to_edit(&self) {
        self.gl.before_access(&self.usage);
        self.gl.bind_to_edit(self.name);
    }

    pub(crate) fn bind_as_output(&self, unit: u32) {
        if changes(&mut self.gl.bound.borrow_mut().images[unit as usize], self.name) {
            // SAFETY: the texture is live, and only compute shaders, which need OpenGL 4.3, have output images.
            unsafe {
                self.gl.bind_image_texture(
                    unit,
                    Some(self.name),
                    0,
                    false,
                    0,
                    glow::WRITE_ONLY,
                    TexelFormat::of(self.cell).internal,
                )
            };
        }
    }

    /// Makes it what is drawn to and read from.
    pub(crate) fn bind_as_framebuffer(&self) -> Result<()> {
        self.gl.before_access(&self.usage);
        match &mut *self.framebuffer.borrow_mut() {
            Some(framebuffer) => framebuffer.bind(),
            missing => *missing = Some(Framebuffer::new(&self.gl, [self])?),
        }
        Ok(())
    }

    pub(crate) fn clear(&self) -> Result<()> {
        let (gl, cell) = (&self.gl, self.cell);
        if let Some(clear) = gl.missing.clear_tex_image.filter(|_| gl.caps.clear_texture) {
            let (format, mut texel) = (TexelFormat::of(cell), [0u32; 4]);
            bytemuck::bytes_of_mut(&mut texel)[cell.bytes()..cell.texel_bytes()].copy_from_slice(cell.padding());
            gl.before_access(&self.usage);
            // SAFETY: the version has the call, and it reads one texel.
            unsafe { clear(self.name.0.get(), 0, format.channels, format.host_type, texel.as_ptr().cast()) };
            return Ok(());
        }
        self.bind_as_framebuffer()?;
        let texel = [0, 0, 0, if cell.is_padded() { cell.scalar().one() } else { 0 }];
        // SAFETY: each call reads four components.
        unsafe {
            match self.cell.scalar() {
                Scalar::Float => gl.clear_buffer_f32_slice(glow::COLOR, 0, bytemuck::cast_slice(&texel)),
                Scalar::Int => gl.clear_buffer_i32_slice(glow::COLOR, 0, bytemuck::cast_slice(&texel)),
                Scalar::Uint => gl.clear_buffer_u32_slice(glow::COLOR, 0, &texel),
            }
        };
        Ok(())
    }

    /// Copies `rect` of another texture with the same cells.
    pub(crate) fn copy_from(&self, at: Point, source: &Texture, rect: Rect) -> Result<()> {
        let [to_x, to_y, x, y, width, height] = [at.x, at.y, rect.x, rect.y, rect.width, rect.height].map(|n| n as i32);
        let target = glow::TEXTURE_2D;
        if self.gl.caps.compute {
            [self, source].iter().for_each(|texture| self.gl.before_access(&texture.usage));
            // SAFETY: both textures are live, and the version has the call.
            unsafe {
                self.gl.copy_image_sub_data(
                    source.name,
                    target,
                    0,
                    x,
                    y,
                    0,
                    self.name,
                    target,
                    0,
                    to_x,
                    to_y,
                    0,
                    width,
                    height,
                    1,
                )
            };
        } else {
            source.bind_as_framebuffer()?;
            self.bind_to_edit();
            // SAFETY: a plain call.
            unsafe { self.gl.copy_tex_sub_image_2d(target, 0, to_x, to_y, x, y, width, height) };
        }
        Ok(())
    }

    /// Has the GPU move a box between here and a pinned buffer.
    pub(crate) fn exchange(&self, rect: Rect, pinned: &Pinned, is_upload: bool) -> Result<Fence> {
        let target = if is_upload { glow::PIXEL_UNPACK_BUFFER } else { glow::PIXEL_PACK_BUFFER };
        // SAFETY: a plain call.
        let bind = |buffer| unsafe { self.gl.bind_buffer(target, buffer) };
        bind(Some(pinned.buffer.name));
        let outcome = match is_upload {
            true => {
                self.write(rect, PixelUnpackData::BufferOffset(pinned.offset));
                Ok(())
            }
            false => self.read(rect, PixelPackData::BufferOffset(pinned.offset)),
        };
        bind(None);
        outcome.map(|()| Fence::new(&self.gl))
    }

    /// Writes stored components, from memory or from the bound unpack buffer.
    pub(crate) fn write(&self, rect: Rect, texels: PixelUnpackData<'_>) {
        assert!(!matches!(texels, PixelUnpackData::Slice(Some(bytes)) if bytes.len() < self.stored_bytes(rect)));
        let (format, [x, y, width, height]) = (TexelFormat::of(self.cell), signed(rect));
        self.bind_to_edit();
        if self.gl.caps.quirks.uploads_overtake && matches!(texels, PixelUnpackData::Slice(_)) {
            self.gl.wait_idle();
        }
        // SAFETY: a slice is long enough for tightly packed rows, and GL checks an offset against its buffer.
        unsafe {
            self.gl.tex_sub_image_2d(
                glow::TEXTURE_2D,
                0,
                x,
                y,
                width,
                height,
                format.channels,
                format.host_type,
                texels,
            )
        }
    }

    /// Reads stored components, to memory or to the bound pack buffer.
    pub(crate) fn read(&self, rect: Rect, texels: PixelPackData<'_>) -> Result<()> {
        assert!(!matches!(&texels, PixelPackData::Slice(Some(bytes)) if bytes.len() < self.stored_bytes(rect)));
        let (format, [x, y, width, height]) = (TexelFormat::of(self.cell), signed(rect));
        self.bind_as_framebuffer()?;
        // SAFETY: as in `write`.
        unsafe { self.gl.read_pixels(x, y, width, height, format.channels, format.host_type, texels) };
        Ok(())
    }
}

pub(crate) const SAMPLING: [(u32, u32); 4] = [
    (glow::TEXTURE_MIN_FILTER, glow::NEAREST),
    (glow::TEXTURE_MAG_FILTER, glow::NEAREST),
    (glow::TEXTURE_WRAP_S, glow::CLAMP_TO_EDGE),
    (glow::TEXTURE_WRAP_T, glow::CLAMP_TO_EDGE),
];

fn signed(rect: Rect) -> [i32; 4] {
    [rect.x, rect.y, rect.width, rect.height].map(|n| n as i32)
}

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

pub(crate) struct Framebuffer {
    gl: Rc<Gl>,
    name: glow::Framebuffer,
}

impl Framebuffer {
    /// Makes and binds one that draws to these textures, in order.
    pub(crate) fn new<'a>(gl: &Rc<Gl>, textures: impl IntoIterator<Item = &'a Texture>) -> Result<Self> {
        // SAFETY: the textures are live.
        let attach = || unsafe {
            let framebuffer = Self { gl: gl.clone(), name: gl.create_framebuffer()? };
            framebuffer.bind();
            let mut attachments = Vec::new();
            for (attachment, texture) in (glow::COLOR_ATTACHMENT0..).zip(textures) {
                gl.before_access(&texture.usage);
                gl.framebuffer_texture_2d(glow::FRAMEBUFFER, attachment, glow::TEXTURE_2D, Some(texture.name), 0);
                attachments.push(attachment);
            }
            gl.draw_buffers(&attachments);
            Ok(framebuffer)
        };
        gl.checked(|| "a framebuffer".into(), attach)
    }

    pub(crate) fn bind_window(gl: &Gl) {
        gl.bound.borrow_mut().framebuffer = None;
        // SAFETY: a plain call.
        unsafe { gl.bind_framebuffer(glow::FRAMEBUFFER, None) };
    }

    fn bind(&self) {
        if changes(&mut self.gl.bound.borrow_mut().framebuffer, self.name) {
            // SAFETY: the framebuffer is live.
            unsafe { self.gl.bind_framebuffer(glow::FRAMEBUFFER, Some(self.name)) };
        }
    }
}

impl Drop for Framebuffer {
    fn drop(&mut self) {
        self.gl.bound.borrow_mut().framebuffer.take_if(|name| *name == self.name);
        // SAFETY: this is the only owner.
        unsafe { self.gl.delete_framebuffer(self.name) }
    }
}
