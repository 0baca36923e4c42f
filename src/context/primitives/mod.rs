//! The jobs that one cell's code cannot do fast. Sorting and Fourier transforms, which need OpenGL 4.3, are here.

mod axes;
mod packing;
mod reductions;

pub use self::axes::Axes;
pub use self::reductions::ScanKind;
use super::ledger::Ledger;
use super::open::Context;
use super::steps::Step;
use crate::cell::{CellType, Format};
use crate::error::{Result, ensure};
use crate::id::ArrayId;
use crate::runtime::primitives::{Primitive, item_bytes};
use crate::runtime::{Command, Executor, Work};

/// Which way a Fourier transform goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// The exponent is negative, and nothing is scaled.
    Forward,
    /// The exponent is positive, and the result is divided by the length of each axis.
    Inverse,
}

impl Context {
    /// Sorts the cells of `keys` in memory order, least first. Each is one float, int or uint of 32 bits.
    ///
    /// Equal keys keep their order. -0 equals 0, and NaNs go last. The cells of `values`, which has the same size and
    /// any cell type, move with their keys.
    pub fn array_sort(&self, keys: ArrayId, values: Option<ArrayId>) -> Result<()> {
        self.primitive("a sort", Work::Sort, [keys, values.unwrap_or(keys)], |ledger| {
            let shape = ledger.array(keys)?;
            let (cell, size) = (shape.cell, shape.size);
            let is_key = cell.components() == 1 && cell.bytes() == 4;
            ensure!(is_key, Argument, "a key is one float, int or uint of 32 bits, not {cell}");
            if let Some(values) = values {
                ensure!(values != keys, Argument, "the keys and the values are one array");
                let theirs = ledger.array(values)?.size;
                ensure!(theirs == size, Argument, "the keys have the size {size}, but the values have {theirs}");
            }
            let most = self.info.max_buffer_bytes / item_bytes(values.is_some());
            let what = if values.is_some() { "keys with values" } else { "keys" };
            ensure!(size.cells() <= most, Limit, "this device sorts at most {most} {what}, not {}", size.cells());
            Ok(Primitive::Sort { keys, values })
        })
    }

    /// Writes the discrete Fourier transform of `src` along `axes` to `dst`, scaled as NumPy's is.
    ///
    /// A cell is two floats or two doubles: the real and the imaginary part. The two arrays have the same cell type and
    /// size, which may be any, and they may be one array.
    pub fn array_fft(&self, dst: ArrayId, src: ArrayId, axes: Axes, direction: Direction) -> Result<()> {
        self.primitive("an FFT", Work::Fft, [dst, src], |ledger| {
            let from = ledger.alike(dst, src)?;
            let is_complex =
                [Format::Float, Format::Float64].map(|it| CellType::with_format(it, 2)).contains(&from.cell);
            ensure!(is_complex, Argument, "an FFT takes cells of two floats or two doubles, not {}", from.cell);
            Ok(Primitive::Fft { dst, src, axes: axes.of(from.size)?, is_inverse: direction == Direction::Inverse })
        })
    }

    /// Queues a job once it has its memory. A later failure would spoil arrays that the job changes in place.
    fn primitive(
        &self,
        what: &str,
        work: Work,
        arrays: [ArrayId; 2],
        check: impl Fn(&Ledger) -> Result<Primitive>,
    ) -> Result<()> {
        self.info.check_compute(what)?;
        self.call(|ledger| {
            check(ledger).map(|job| move |executor: &mut Executor| executor.primitives.prepare(job, &executor.store))
        })?;
        self.step(|ledger| {
            let (command, bytes) = (Command::Primitive(check(ledger)?), ledger.array(arrays[0])?.bytes());
            Ok(Step::Job { command, arrays, work, bytes })
        })
    }
}
