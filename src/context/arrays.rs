//! Arrays.

use bytemuck::Pod;

use super::{Context, State};
use crate::cell::{CellType, Edge};
use crate::error::{Result, ensure, error};
use crate::extent::{Extent, Point};
use crate::id::{self, ArrayId};
use crate::rect::Rect;
use crate::runtime::queue::command::{Command, QUEUED_BYTES};
use crate::runtime::{Gpu, Work};

/// Making an array of this many bytes waits for the device, so that a lack of memory is reported at once.
const AWAITED_BYTES: usize = 16 << 20;

#[derive(Clone, Copy)]
pub(super) struct ArrayShape {
    pub(super) cell: CellType,
    pub(super) size: Extent,
}

impl ArrayShape {
    pub(super) fn bytes_in(self, rect: Rect) -> usize {
        rect.cells() * self.cell.bytes()
    }

    pub(super) fn bytes(self) -> usize {
        self.bytes_in(Rect::sized(self.size))
    }

    /// The box with its zeros resolved, if it is inside the array and has this many bytes.
    pub(super) fn host_rect(self, rect: Rect, bytes: usize) -> Result<Rect> {
        let rect = rect.within(self.size)?;
        let needed = self.bytes_in(rect);
        ensure!(bytes == needed, Argument, "{} cells of {} are {needed} bytes, not {bytes}", rect.size(), self.cell);
        Ok(rect)
    }
}

impl State {
    /// The shapes of two arrays that must have the same cell type.
    pub(super) fn same_cells(&self, dst: ArrayId, src: ArrayId) -> Result<(ArrayShape, ArrayShape)> {
        let (to, from) = (self.array(dst)?, self.array(src)?);
        ensure!(
            to.cell == from.cell,
            Argument,
            "the destination has the cell type {}, but the source has {}",
            to.cell,
            from.cell
        );
        Ok((to, from))
    }

    pub(super) fn array(&self, id: ArrayId) -> Result<ArrayShape> {
        self.arrays.get(&id).copied().ok_or_else(|| match id.0 {
            0 => error!(Handle, "the array is gpcogl_no_array"),
            _ => error!(Handle, "the array was freed, or belongs to another context"),
        })
    }
}

impl Context {
    /// Fails unless an array can have this size.
    pub(crate) fn check_size(&self, width: u32, height: u32) -> Result<()> {
        let limit = self.info.max_size;
        ensure!(width > 0 && height > 0, Argument, "the size {width} x {height} has no cells");
        ensure!(
            width.max(height) <= limit,
            Limit,
            "the size {width} x {height} is above this device's array_max_size of {limit}"
        );
        Ok(())
    }

    /// Makes an array of zeros.
    pub fn array_create(&self, cell: CellType, width: u32, height: u32) -> Result<ArrayId> {
        self.check_size(width, height)?;
        let (array, size) = (ArrayId(id::serial()), Extent::new(width, height));
        let shape = ArrayShape { cell, size };
        if shape.bytes() < AWAITED_BYTES {
            self.send(|state| {
                state.queue.expect(Work::Create, shape.bytes());
                Ok(Command::CreateArray { array, cell, size })
            })?;
        } else if let Err(error) = self.call(|_| Ok(|gpu: &mut Gpu| gpu.create_array(array, cell, size))) {
            return self.send(|_| Ok(Command::FreeArray(array))).and(Err(error));
        }
        self.lock()?.arrays.insert(array, shape);
        Ok(array)
    }

    /// Makes an array from host data: row after row, row 0 first, tightly packed.
    pub fn array_init<T: Pod>(&self, cell: CellType, cells: &[T], width: u32, height: u32) -> Result<ArrayId> {
        let array = self.array_create(cell, width, height)?;
        self.array_put(array, cells, Rect::ALL).map(|()| array).inspect_err(|_| _ = self.array_free(array))
    }

    /// An array's cell type, width and height.
    pub fn array_shape(&self, array: ArrayId) -> Result<(CellType, u32, u32)> {
        self.lock()?.array(array).map(|ArrayShape { cell, size }| (cell, size.width, size.height))
    }

    /// Writes a box of an array. `cells` holds exactly that box.
    pub fn array_put<T: Pod>(&self, array: ArrayId, cells: &[T], rect: Rect) -> Result<()> {
        let bytes: &[u8] = bytemuck::cast_slice(cells);
        let check = |state: &mut State| state.array(array)?.host_rect(rect, bytes.len());
        if bytes.len() <= QUEUED_BYTES {
            return self.send(|state| {
                let rect = check(state)?;
                state.queue.expect(Work::Upload, bytes.len());
                Ok(Command::Put { array, rect, bytes: bytes.into() })
            });
        }
        self.call(|state| check(state).map(|rect| move |gpu: &mut Gpu| gpu.put(array, rect, bytes)))
    }

    /// Downloads a box of an array, once the work that it depends on is done. `cells` holds exactly that box.
    pub fn array_get<T: Pod>(&self, cells: &mut [T], array: ArrayId, rect: Rect) -> Result<()> {
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(cells);
        self.call(|state| {
            state
                .array(array)?
                .host_rect(rect, bytes.len())
                .map(|rect| move |gpu: &mut Gpu| gpu.get(array, rect, bytes))
        })
    }

    /// Sets every cell to zero.
    pub fn array_clear(&self, array: ArrayId) -> Result<()> {
        self.send(|state| {
            state.queue.expect(Work::Clear, state.array(array)?.bytes());
            Ok(Command::Clear(array))
        })
    }

    /// Copies a box of `src` to `x`, `y` of `dst`, which has the same cell type. The two may be one array, and overlap.
    pub fn array_copy(&self, dst: ArrayId, x: u32, y: u32, src: ArrayId, rect: Rect) -> Result<()> {
        self.send(|state| {
            let (to, from) = state.same_cells(dst, src)?;
            let rect = rect.within(from.size)?;
            rect.at(Point::new(x, y)).within(to.size)?;
            state.queue.expect(Work::Copy, from.bytes_in(rect));
            Ok(Command::Copy { dst, at: Point::new(x, y), src, rect })
        })
    }

    /// Sets what shaders read outside this array, through `texture` and `texelFetch` alike.
    pub fn array_set_edge(&self, array: ArrayId, edge: Edge) -> Result<()> {
        self.send(|state| state.array(array).map(|_| Command::SetEdge(array, edge)))
    }

    /// Frees an array. Work that is already queued on it still runs.
    pub fn array_free(&self, array: ArrayId) -> Result<()> {
        self.send(|state| {
            state.array(array)?;
            state.arrays.remove(&array);
            Ok(Command::FreeArray(array))
        })
    }
}
