//! Reduce and scan. Both work on each component. Integers wrap, a NaN spreads, and float sums repeat bit for bit.

use bytemuck::Pod;

use super::Context;
use crate::cell::Operation;
use crate::error::{Result, ensure};
use crate::extent::Point;
use crate::id::ArrayId;
use crate::rect::Rect;
use crate::runtime::queue::command::Command;
use crate::runtime::{Gpu, Work};

impl Context {
    /// Combines a box of `src` into one cell in host memory.
    pub fn array_reduce<T: Pod>(&self, cell: &mut [T], src: ArrayId, operation: Operation, rect: Rect) -> Result<()> {
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(cell);
        self.call(|state| {
            let shape = state.array(src)?;
            let rect = shape.host_rect(Rect::CELL, bytes.len()).and(rect.within(shape.size))?;
            Ok(move |gpu: &mut Gpu| gpu.reduce(src, operation, rect, bytes))
        })
    }

    /// Sums a box of `src` into 64 bits a component: an `i64` or `u64`, which is exact, or an `f64`.
    pub fn array_sum64<T: Pod>(&self, totals: &mut [T], src: ArrayId, rect: Rect) -> Result<()> {
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(totals);
        self.call(|state| {
            let shape = state.array(src)?;
            let (rect, needed, given) = (rect.within(shape.size)?, 2 * shape.cell.bytes(), bytes.len());
            ensure!(given == needed, Argument, "a 64-bit sum of {} is {needed} bytes, not {given}", shape.cell);
            Ok(move |gpu: &mut Gpu| gpu.sum64(src, rect, bytes))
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
        self.send(|state| {
            let (to, from) = state.same_cells(dst, src)?;
            Rect::CELL.at(Point::new(x, y)).within(to.size)?;
            let rect = rect.within(from.size)?;
            state.queue.expect(Work::Reduce, from.bytes_in(rect));
            Ok(Command::Reduce { dst, at: Point::new(x, y), src, operation, rect })
        })
    }

    /// Writes to each cell of `dst` the combination of the cells of `src` up to it, in memory order.
    /// The two have the same cell type and size, and may be one array.
    pub fn array_scan(&self, dst: ArrayId, src: ArrayId, operation: Operation) -> Result<()> {
        self.send(|state| {
            let (to, from) = state.same_cells(dst, src)?;

            ensure!(
                to.size == from.size,
                Argument,
                "the destination has the size {}, but the source has {}",
                to.size,
                from.size
            );
            state.queue.expect(Work::Scan, from.bytes());
            Ok(Command::Scan { dst, src, operation })
        })
    }
}
