//! Arrays: making them, moving their cells, and sharing their textures with an adopted context's application.

use std::num::NonZeroU32;

use bytemuck::Pod;

use super::ledger::Ledger;
use super::ledger::arrays::ArrayShape;
use super::open::Context;
use super::steps::Step;
use crate::cell::{CellType, Edge, Filter, Scalar};
use crate::error::{Result, ensure};
use crate::extent::Extent;
use crate::id::{self, ArrayId};
use crate::rect::Rect;
use crate::runtime::{Command, Executor, QUEUED_BYTES, Work};

/// Making an array of this many bytes waits for the device, so that a lack of memory is reported at once.
const AWAITED_BYTES: usize = 16 << 20;

impl Context {
    /// Makes an array of zeros.
    pub fn array_create(&self, cell: CellType, width: u32, height: u32) -> Result<ArrayId> {
        self.create(cell, Extent::new(width, height))
    }

    /// Makes a volume of zeros: `depth` slices, which a shader reads through a `sampler3D`.
    ///
    /// ```
    /// # use gpcogl::{CellType, Context, Rect, Settings};
    /// let context = Context::new(Settings::from_env())?;
    /// let number = context.compile("#version 130\nout float o; void main() { o = float(gl_Layer); }")?;
    /// let volume = context.array_create_3d(CellType::FLOAT, 1, 1, 4)?;
    /// context.compute(number, Some(volume), Rect::ALL.in_slices(1, 2), [])?;
    ///
    /// let mut cells = [0.0f32; 4];
    /// context.array_get(&mut cells, volume, Rect::ALL)?;
    /// assert_eq!((cells, context.array_depth(volume)?), ([0.0, 1.0, 2.0, 0.0], Some(4)));
    /// # Ok::<(), gpcogl::Error>(())
    /// ```
    pub fn array_create_3d(&self, cell: CellType, width: u32, height: u32, depth: u32) -> Result<ArrayId> {
        self.create(cell, Extent::of_volume(width, height, depth)?)
    }

    pub(crate) fn create(&self, cell: CellType, size: Extent) -> Result<ArrayId> {
        let array = self.allocate(cell, size)?;
        if self.lock()?.recordings.is_recording() {
            let renewed = self.step(|_| Ok(Step::SetReading(array, Some(Edge::Default), Some(Filter::Nearest))));
            renewed.and_then(|()| self.array_clear(array)).inspect_err(|_| _ = self.array_free(array))?;
        }
        Ok(array)
    }

    pub(super) fn allocate(&self, cell: CellType, size: Extent) -> Result<ArrayId> {
        self.info.check_size(size)?;
        let (array, shape) = (ArrayId(id::serial()), ArrayShape::new(cell, size));
        if shape.bytes() < AWAITED_BYTES {
            self.send(|_, queue| {
                queue.expect(Work::Create, shape.bytes());
                Ok(Command::CreateArray { array, cell, size })
            })?;
        } else if let Err(error) =
            self.call(|_| Ok(|executor: &mut Executor| executor.store.arrays.create(array, cell, size)))
        {
            return self.send(|_, _| Ok(Command::FreeArray(array))).and(Err(error));
        }
        self.lock()?.ledger.arrays.insert(array, shape);
        Ok(array)
    }

    /// Makes an array from host data: row after row, row 0 first, tightly packed.
    pub fn array_init<T: Pod>(&self, cell: CellType, cells: &[T], width: u32, height: u32) -> Result<ArrayId> {
        self.init(cell, cells, Extent::new(width, height))
    }

    /// Makes a volume from host data: slice after slice, each as for [`array_init`](Self::array_init).
    pub fn array_init_3d<T: Pod>(
        &self,
        cell: CellType,
        cells: &[T],
        width: u32,
        height: u32,
        depth: u32,
    ) -> Result<ArrayId> {
        self.init(cell, cells, Extent::of_volume(width, height, depth)?)
    }

    pub(crate) fn init<T: Pod>(&self, cell: CellType, cells: &[T], size: Extent) -> Result<ArrayId> {
        let array = self.allocate(cell, size)?;
        self.array_put(array, cells, Rect::ALL).map(|()| array).inspect_err(|_| _ = self.array_free(array))
    }

    /// An array's cell type, width and height.
    pub fn array_shape(&self, array: ArrayId) -> Result<(CellType, u32, u32)> {
        self.shape(array).map(|(cell, size)| (cell, size.width, size.height))
    }

    /// The slices of a volume, or `None` for a 2D array.
    pub fn array_depth(&self, array: ArrayId) -> Result<Option<u32>> {
        self.shape(array).map(|(_, size)| size.is_volume().then_some(size.depth))
    }

    pub(crate) fn shape(&self, array: ArrayId) -> Result<(CellType, Extent)> {
        self.lock()?.ledger.array(array).map(|shape| (shape.cell, shape.size))
    }

    /// Writes a box of an array. `cells` holds exactly that box.
    pub fn array_put<T: Pod>(&self, array: ArrayId, cells: &[T], rect: Rect) -> Result<()> {
        let bytes: &[u8] = bytemuck::cast_slice(cells);
        let check = |ledger: &Ledger| ledger.array(array)?.host_rect(rect, bytes.len());
        if bytes.len() <= QUEUED_BYTES {
            return self.enqueue(|connection| {
                connection.check_not_recording("an upload")?;
                let rect = check(&connection.ledger)?;
                connection.queue.expect(Work::Upload, bytes.len());
                connection.queue.push(Command::Put { array, rect, bytes: bytes.into() });
                Ok(())
            });
        }
        self.call_in_order("an upload", |ledger| {
            check(ledger).map(|rect| move |executor: &mut Executor| executor.store.arrays.put(array, rect, bytes))
        })
    }

    /// Downloads a box of an array, once the work that it depends on is done. `cells` holds exactly that box.
    pub fn array_get<T: Pod>(&self, cells: &mut [T], array: ArrayId, rect: Rect) -> Result<()> {
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(cells);
        self.call_in_order("a download", |ledger| {
            ledger
                .array(array)?
                .host_rect(rect, bytes.len())
                .map(|rect| move |executor: &mut Executor| executor.store.read_array(array, rect, bytes))
        })
    }

    /// Sets every cell to zero.
    pub fn array_clear(&self, array: ArrayId) -> Result<()> {
        self.step(|ledger| {
            let bytes = ledger.array(array)?.bytes();
            Ok(Step::Job { command: Command::Clear(array), arrays: [array; 2], work: Work::Clear, bytes })
        })
    }

    /// Copies a box of `src` to `x`, `y` of `dst`. The two may be one array, and overlap.
    ///
    /// Another cell type is converted as by a shader's read and store. A float becomes an integer by truncating, NaN
    /// gives 0, and integers saturate.
    pub fn array_copy(&self, dst: ArrayId, x: u32, y: u32, src: ArrayId, rect: Rect) -> Result<()> {
        self.copy(dst, [x, y], None, src, rect)
    }

    /// The same, to the slices from `z` on. One slice can be copied to or from a 2D array.
    pub fn array_copy_3d(&self, dst: ArrayId, [x, y, z]: [u32; 3], src: ArrayId, rect: Rect) -> Result<()> {
        self.copy(dst, [x, y], Some(z), src, rect)
    }

    fn copy(&self, dst: ArrayId, at: [u32; 2], z: Option<u32>, src: ArrayId, rect: Rect) -> Result<()> {
        self.step(|ledger| {
            let (to, from) = (*ledger.array(dst)?, *ledger.array(src)?);
            let rect = rect.within(from.size)?;
            let command = Command::Copy { dst, at: to.corner_for(rect, at, z)?, src, rect };
            Ok(Step::Job { command, arrays: [dst, src], work: Work::Copy, bytes: from.bytes_in(rect) })
        })
    }

    /// Sets what shaders read outside this array, through `texture` and `texelFetch` alike.
    pub fn array_set_edge(&self, array: ArrayId, edge: Edge) -> Result<()> {
        self.step(|_| Ok(Step::SetReading(array, Some(edge), None)))
    }

    /// Sets how shaders read this array through `texture`. An array that they see as integers cannot be blended.
    pub fn array_set_filter(&self, array: ArrayId, filter: Filter) -> Result<()> {
        self.step(|ledger| {
            let cell = ledger.array(array)?.cell;
            ensure!(
                filter == Filter::Nearest || matches!(cell.scalar(), Scalar::Float | Scalar::Double),
                Argument,
                "an array of {cell} has integers, which cannot be blended. Copy it to one of floats or unorms"
            );
            Ok(Step::SetReading(array, None, Some(filter)))
        })
    }

    /// Frees an array. Work that is already queued on it still runs.
    pub fn array_free(&self, array: ArrayId) -> Result<()> {
        self.send(|ledger, _| {
            ledger.array(array)?;
            ledger.arrays.remove(&array);
            Ok(Command::FreeArray(array))
        })
    }

    /// The `GL_TEXTURE_2D` that holds an array, or the `GL_TEXTURE_2D_ARRAY` of a volume. The array owns it.
    /// Three components are held as four, with alpha 1, and a double as two of 32UI.
    pub fn array_texture(&self, array: ArrayId) -> Result<NonZeroU32> {
        self.call(|ledger| {
            ledger
                .array(array)
                .and(self.check_is_adopted())
                .map(|()| move |executor: &mut Executor| executor.store.arrays.share(array))
        })
    }

    /// Makes an array of level 0 of the application's `GL_TEXTURE_2D`, with no copy. The application keeps ownership.
    /// A `GL_TEXTURE_2D_ARRAY` makes a volume.
    /// Its format must be R, RG or RGBA, of 32F, 32I, 32UI, 8, 16, 16F, 8UI, 16UI or 16I.
    pub fn array_wrap(&self, texture: NonZeroU32) -> Result<ArrayId> {
        let array = ArrayId(id::serial());
        let (cell, size) = self.call(|_| {
            self.check_is_adopted()
                .map(|()| move |executor: &mut Executor| executor.store.arrays.wrap(array, &executor.gl, texture))
        })?;
        self.lock()?.ledger.arrays.insert(array, ArrayShape::new(cell, size));
        Ok(array)
    }

    fn check_is_adopted(&self) -> Result<()> {
        ensure!(self.is_adopted, Unsupported, "only an adopted context shares its textures with the application");
        Ok(())
    }
}
