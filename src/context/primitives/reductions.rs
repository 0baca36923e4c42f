//! Reduce and scan. They work on each component. Integers wrap, a NaN spreads, and float sums repeat bit for bit.
//!
//! Where an operation is optional, `None` is the sum of 64 bits, which only the host can take.

use bytemuck::Pod;

use super::axes::Axes;
use crate::cell::{CellType, Operation};
use crate::context::connection::Connection;
use crate::context::open::Context;
use crate::context::steps::Step;
use crate::error::{Result, ensure};
use crate::id::ArrayId;
use crate::rect::Rect;
use crate::runtime::{Command, Executor, Scan, Work};

const TO_HOST: &str = "a reduction to the host";

impl Context {
    /// Combines a box of `src` into one cell in host memory.
    pub fn array_reduce<T: Pod>(&self, cell: &mut [T], src: ArrayId, operation: Operation, rect: Rect) -> Result<()> {
        self.box_to_host(bytemuck::cast_slice_mut(cell), src, Some(operation), rect)
    }

    /// Sums a box of `src` into 64 bits a component: an `i64` or `u64`, which is exact, or an `f64`.
    pub fn array_sum64<T: Pod>(&self, totals: &mut [T], src: ArrayId, rect: Rect) -> Result<()> {
        self.box_to_host(bytemuck::cast_slice_mut(totals), src, None, rect)
    }

    pub(crate) fn box_to_host(
        &self,
        bytes: &mut [u8],
        src: ArrayId,
        operation: Option<Operation>,
        rect: Rect,
    ) -> Result<()> {
        if let Some(operation) = operation {
            // A call that waits first runs the launches that fusion holds, so they must hear of it before.
            let Connection { ledger, queue, .. } = &mut *self.lock()?;
            if ledger.array(src).is_ok_and(|shape| rect.within(shape.size).ok() == Some(Rect::sized(shape.size))) {
                queue.push(Command::ExpectReduction(src, operation));
            }
        }
        self.call_in_order(TO_HOST, |ledger| {
            let shape = ledger.array(src)?;
            let rect = check_room(bytes, total_bytes(shape.cell, operation)).and(rect.within(shape.size))?;
            Ok(move |executor: &mut Executor| match operation {
                Some(operation) => executor.store.read_reduced(src, operation, rect, bytes),
                None => executor.store.read_sum64(src, rect, bytes),
            })
        })
    }

    /// Combines a box of `src` into the cell `x`, `y` of `dst`, which has the same cell type. It does not wait.
    pub fn array_reduce_to(
        &self,
        dst: ArrayId,
        x: u32,
        y: u32,
        src: ArrayId,
        operation: Operation,
        rect: Rect,
    ) -> Result<()> {
        self.reduce_to(dst, [x, y], None, src, operation, rect)
    }

    /// The same, into a cell of a volume.
    pub fn array_reduce_to_3d(
        &self,
        dst: ArrayId,
        [x, y, z]: [u32; 3],
        src: ArrayId,
        operation: Operation,
        rect: Rect,
    ) -> Result<()> {
        self.reduce_to(dst, [x, y], Some(z), src, operation, rect)
    }

    fn reduce_to(
        &self,
        dst: ArrayId,
        at: [u32; 2],
        z: Option<u32>,
        src: ArrayId,
        operation: Operation,
        rect: Rect,
    ) -> Result<()> {
        self.step(|ledger| {
            let (to, from) = ledger.same_cells(dst, src)?;
            let (at, rect) = (to.corner_for(Rect::CELL, at, z)?, rect.within(from.size)?);
            let command = Command::Reduce { dst, at, src, operation, rect };
            Ok(Step::Job { command, arrays: [dst, src], work: Work::Reduce, bytes: from.bytes_in(rect) })
        })
    }

    /// Combines each line of `src` along one axis into a cell in host memory. It needs OpenGL 4.3.
    ///
    /// `cells` holds an array of the size of `src`, but for a length of 1 along that axis.
    pub fn array_reduce_along<T: Pod>(
        &self,
        cells: &mut [T],
        src: ArrayId,
        operation: Operation,
        axis: Axes,
    ) -> Result<()> {
        self.lines_to_host(bytemuck::cast_slice_mut(cells), src, Some(operation), axis)
    }

    /// The same for sums of 64 bits a component, as [`array_sum64`](Self::array_sum64) makes them.
    pub fn array_sum64_along<T: Pod>(&self, totals: &mut [T], src: ArrayId, axis: Axes) -> Result<()> {
        self.lines_to_host(bytemuck::cast_slice_mut(totals), src, None, axis)
    }

    /// The bytes that a reduction to the host gives: of a box, or along an axis.
    pub(crate) fn reduced_bytes(
        &self,
        src: ArrayId,
        operation: Option<Operation>,
        axis: Option<Axes>,
    ) -> Result<usize> {
        let (cell, size) = self.shape(src)?;
        let totals = axis.map_or(Ok(1), |axis| axis.only(size).map(|axis| size.reduced(axis).cells()))?;
        Ok(totals * total_bytes(cell, operation))
    }

    pub(crate) fn lines_to_host(
        &self,
        bytes: &mut [u8],
        src: ArrayId,
        operation: Option<Operation>,
        axis: Axes,
    ) -> Result<()> {
        self.info.check_compute("a reduction along an axis")?;
        let (needed, most) = (self.reduced_bytes(src, operation, Some(axis))?, self.info.max_buffer_bytes);
        check_room(bytes, needed)?;
        ensure!(
            operation.is_some() || needed <= most,
            Limit,
            "sums of 64 bits fill at most {most} bytes, not {needed}"
        );
        self.call_in_order(TO_HOST, |ledger| {
            let axis = axis.only(ledger.array(src)?.size)?;
            Ok(move |executor: &mut Executor| executor.store.read_reduced_lines(src, operation, axis, bytes))
        })
    }

    /// Combines each line of `src` along one axis into a cell of `dst`, and does not wait. It needs OpenGL 4.3.
    ///
    /// `dst` has the cell type and the size of `src`, but for a length of 1 along that axis. A 2D array is one slice.
    pub fn array_reduce_along_to(&self, dst: ArrayId, src: ArrayId, operation: Operation, axis: Axes) -> Result<()> {
        self.info.check_compute("a reduction along an axis")?;
        self.step(|ledger| {
            let (to, from) = ledger.same_cells(dst, src)?;
            let axis = axis.only(from.size)?;
            let (given, needed) = (to.size, from.size.reduced(axis));
            let fits = given.three_sides() == needed.three_sides();
            ensure!(fits, Argument, "the destination has the size {given}, but the reduction gives {needed}");
            ensure!(dst != src, Argument, "a reduction along an axis cannot be in place");
            let command = Command::ReduceLines { dst, src, operation, axis };
            Ok(Step::Job { command, arrays: [dst, src], work: Work::Reduce, bytes: from.bytes() })
        })
    }

    /// The `x`, `y` and `z` of the least cell in a box of `src`, whose cells have one component.
    ///
    /// Of equal cells it is the first in memory order. -0 equals 0, and a NaN wins.
    pub fn array_argmin(&self, src: ArrayId, rect: Rect) -> Result<[u32; 3]> {
        self.locate(src, Operation::Min, rect)
    }

    /// The same for the greatest.
    pub fn array_argmax(&self, src: ArrayId, rect: Rect) -> Result<[u32; 3]> {
        self.locate(src, Operation::Max, rect)
    }

    pub(crate) fn locate(&self, src: ArrayId, operation: Operation, rect: Rect) -> Result<[u32; 3]> {
        self.call_in_order(TO_HOST, |ledger| {
            let shape = ledger.array(src)?;
            let (cell, rect) = (shape.cell, rect.within(shape.size)?);
            ensure!(cell.components() == 1, Argument, "only cells of one component have an order, and not {cell}");
            Ok(move |executor: &mut Executor| executor.store.locate(src, operation, rect))
        })
    }

    /// Writes to each cell of `dst` the combination of the cells of `src` up to it, in memory order.
    /// The two have the same cell type and size, and may be one array.
    pub fn array_scan(&self, dst: ArrayId, src: ArrayId, operation: Operation) -> Result<()> {
        self.array_scan_along(dst, src, operation, Axes::ALL, ScanKind::Inclusive)
    }

    /// The same for each line along one axis, which needs OpenGL 4.3, or with [`Axes::ALL`] for all cells.
    pub fn array_scan_along(
        &self,
        dst: ArrayId,
        src: ArrayId,
        operation: Operation,
        axis: Axes,
        kind: ScanKind,
    ) -> Result<()> {
        if axis != Axes::ALL {
            self.info.check_compute("a scan along an axis")?;
        }
        self.step(|ledger| {
            let shape = ledger.alike(dst, src)?;
            let axis = (axis != Axes::ALL).then(|| axis.only(shape.size)).transpose()?;
            let command =
                Command::Scan { dst, src, scan: Scan { operation, axis, is_exclusive: kind == ScanKind::Exclusive } };
            Ok(Step::Job { command, arrays: [dst, src], work: Work::Scan, bytes: shape.bytes() })
        })
    }
}

fn total_bytes(cell: CellType, operation: Option<Operation>) -> usize {
    operation.map_or(8 * cell.components(), |_| cell.bytes())
}

fn check_room(bytes: &[u8], needed: usize) -> Result<()> {
    ensure!(bytes.len() == needed, Argument, "the reduction gives {needed} bytes, not {}", bytes.len());
    Ok(())
}

/// Whether a cell's result in a scan takes in the cell itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScanKind {
    /// It does.
    Inclusive,
    /// It has only the cells before it. The first gets 0 for a sum, and else the value that loses to every other.
    Exclusive,
}
