//! Moving a texture's texels with no shader: clears, copies, uploads and downloads.

use glow::{HasContext, PixelPackData, PixelUnpackData};

use super::Texture;
use super::formats::TexelFormat;
use crate::cell::Scalar;
use crate::error::Result;
use crate::extent::Point;
use crate::gl::buffer::{Direction, Pinned};
use crate::gl::fence::Fence;
use crate::rect::Rect;

impl Texture {
    pub(crate) fn clear(&self) -> Result<()> {
        let (gl, cell) = (&self.gl, self.cell);
        if let Some(clear) = gl.more.clear_tex_image.filter(|_| gl.caps.clear_texture) {
            let (format, mut texel) = (TexelFormat::of(cell), [0u32; 4]);
            bytemuck::bytes_of_mut(&mut texel)[cell.bytes()..cell.texel_bytes()].copy_from_slice(cell.padding());
            gl.before_access(&self.usage);
            // SAFETY: the version has the call, and it reads one texel.
            unsafe { clear(self.name.0.get(), 0, format.channels, format.host_type, texel.as_ptr().cast()) };
            return Ok(());
        }
        let texel = [0, 0, 0, if cell.is_padded() { cell.scalar().one() } else { 0 }];
        for slice in 0..self.size.slices() {
            self.bind_as_framebuffer(slice)?;
            // SAFETY: each call reads four components.
            unsafe {
                match cell.scalar() {
                    Scalar::Float => gl.clear_buffer_f32_slice(glow::COLOR, 0, bytemuck::cast_slice(&texel)),
                    Scalar::Int => gl.clear_buffer_i32_slice(glow::COLOR, 0, bytemuck::cast_slice(&texel)),
                    Scalar::Uint | Scalar::Double => gl.clear_buffer_u32_slice(glow::COLOR, 0, &texel),
                }
            };
        }
        Ok(())
    }

    /// Copies `rect` of another texture with the same cells.
    pub(crate) fn copy_from(&self, at: Point, source: &Texture, rect: Rect) -> Result<()> {
        let ([x, y, z, width, height, depth], [to_x, to_y, to_z, ..]) = (signed(rect), signed(rect.at(at)));
        let (gl, from, to) = (&self.gl, source.target(), self.target());
        if gl.caps.compute {
            [self, source].iter().for_each(|texture| gl.before_access(&texture.usage));
            // SAFETY: both textures are live, and the version has the call.
            unsafe {
                gl.copy_image_sub_data(
                    source.name,
                    from,
                    0,
                    x,
                    y,
                    z,
                    self.name,
                    to,
                    0,
                    to_x,
                    to_y,
                    to_z,
                    width,
                    height,
                    depth,
                )
            };
            return Ok(());
        }
        for (slice, to_z) in rect.slices().zip(to_z..) {
            source.bind_as_framebuffer(slice)?;
            self.bind_to_edit();
            // SAFETY: plain calls.
            unsafe {
                match self.size.is_volume() {
                    true => gl.copy_tex_sub_image_3d(to, 0, to_x, to_y, to_z, x, y, width, height),
                    false => gl.copy_tex_sub_image_2d(to, 0, to_x, to_y, x, y, width, height),
                }
            }
        }
        Ok(())
    }

    /// Has the GPU move the texels of boxes between here and pinned memory, where they lie one after another.
    /// It does not wait.
    pub(crate) fn exchange(
        &self,
        boxes: impl IntoIterator<Item = Rect>,
        pinned: &Pinned,
        direction: Direction,
    ) -> Result<Fence> {
        let target = match direction {
            Direction::Upload => glow::PIXEL_UNPACK_BUFFER,
            Direction::Download => glow::PIXEL_PACK_BUFFER,
        };
        // SAFETY: a plain call.
        let bind = |buffer| unsafe { self.gl.bind_buffer(target, buffer) };
        bind(Some(pinned.buffer.name));
        let outcome = boxes.into_iter().try_fold(pinned.offset, |offset, rect| {
            match direction {
                Direction::Upload => {
                    self.bind_to_edit();
                    // SAFETY: GL checks an offset against its buffer.
                    unsafe { self.unpack(rect, PixelUnpackData::BufferOffset(offset)) };
                }
                // SAFETY: as above.
                Direction::Download => unsafe { self.pack(rect, PixelPackData::BufferOffset(offset)) }?,
            }
            Ok(offset + self.stored_bytes(rect) as u32)
        });
        bind(None);
        outcome.map(|_| Fence::new(&self.gl))
    }

    pub(crate) fn write(&self, rect: Rect, texels: &[u8]) {
        assert!(texels.len() >= self.stored_bytes(rect));
        self.bind_to_edit();
        if self.gl.quirks.uploads_overtake {
            self.gl.wait_idle();
        }
        // SAFETY: the length was checked.
        unsafe { self.unpack(rect, PixelUnpackData::Slice(Some(texels))) }
    }

    pub(crate) fn read(&self, rect: Rect, texels: &mut [u8]) -> Result<()> {
        assert!(texels.len() >= self.stored_bytes(rect));
        // SAFETY: the length was checked.
        unsafe { self.pack(rect, PixelPackData::Slice(Some(texels))) }
    }

    /// Writes to the texture that is bound to be edited.
    ///
    /// # Safety
    /// A slice has all the texels of the box.
    unsafe fn unpack(&self, rect: Rect, texels: PixelUnpackData<'_>) {
        let (TexelFormat { channels, host_type, .. }, [x, y, z, width, height, depth]) =
            (TexelFormat::of(self.cell), signed(rect));
        let (gl, target) = (&self.gl, self.target());
        // SAFETY: by the contract above, since rows and slices are tightly packed.
        unsafe {
            match self.size.is_volume() {
                true => gl.tex_sub_image_3d(target, 0, x, y, z, width, height, depth, channels, host_type, texels),
                false => gl.tex_sub_image_2d(target, 0, x, y, width, height, channels, host_type, texels),
            }
        }
    }

    /// # Safety
    /// A slice has room for all the texels of the box.
    unsafe fn pack(&self, rect: Rect, mut texels: PixelPackData<'_>) -> Result<()> {
        let (TexelFormat { channels, host_type, .. }, [x, y, z, width, height, depth]) =
            (TexelFormat::of(self.cell), signed(rect));
        let (gl, bytes) = (&self.gl, self.stored_bytes(rect));
        let get_box = gl.more.get_texture_sub_image.filter(|_| self.size.is_volume() && gl.caps.reads_boxes);
        if let Some((get_box, bytes)) = get_box.zip(i32::try_from(bytes).ok()) {
            let start = match texels {
                PixelPackData::BufferOffset(offset) => std::ptr::without_provenance_mut(offset as usize),
                PixelPackData::Slice(texels) => texels.expect("there is room").as_mut_ptr().cast(),
            };
            gl.before_access(&self.usage);
            // SAFETY: by the contract above, and the version has the call.
            unsafe { get_box(self.name.0.get(), 0, x, y, z, width, height, depth, channels, host_type, bytes, start) };
            return Ok(());
        }
        for (slice, skipped) in rect.slices().zip((0..).step_by(bytes / depth as usize)) {
            let rest = match &mut texels {
                PixelPackData::BufferOffset(offset) => PixelPackData::BufferOffset(*offset + skipped as u32),
                PixelPackData::Slice(texels) => PixelPackData::Slice(texels.as_mut().map(|all| &mut all[skipped..])),
            };
            self.bind_as_framebuffer(slice)?;
            // SAFETY: by the contract above, since rows are tightly packed.
            unsafe { gl.read_pixels(x, y, width, height, channels, host_type, rest) };
        }
        Ok(())
    }
}

fn signed(rect: Rect) -> [i32; 6] {
    [rect.x, rect.y, rect.z, rect.width, rect.height, rect.size().slices()].map(|n| n as i32)
}
