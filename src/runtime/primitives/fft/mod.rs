//! Fourier transforms of any size, one axis after the other. Each length gets kernels of its own.
//!
//! A group has read all of its lines before it writes any, so a transform in place needs no second texture. Lines that
//! take several passes go through buffers, a batch at a time.

mod butterfly;
mod plan;
mod stages;
mod table;

use std::rc::Rc;

use self::butterfly::Code;
use self::plan::{Limits, Plan};
use self::stages::Writer;
use self::table::Complex;
use crate::cell::{CellType, Scalar};
use crate::error::Result;
use crate::extent::Extent;
use crate::gl::buffer::Buffer;
use crate::gl::texture::Texture;
use crate::runtime::kernels::{Grid, Kernels, Shelf, ports};
use crate::runtime::launcher::Executable;

const MAX_TRANSFORMS: usize = 128;

/// All that decides a transform's kernels.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Line {
    cell: CellType,
    axis: usize,
    points: u32,
    is_volume: bool,
}

struct Transform {
    plan: Plan,
    /// One for each pass.
    linked: Vec<Rc<Executable>>,
    table: Rc<Buffer>,
}

pub(super) struct Transforms(Shelf<Line, Transform>);

/// An axis of one cell changes nothing. If all are such, one of them makes the copy.
fn lines(cell: CellType, size: Extent, axes: [bool; 3]) -> Vec<Line> {
    let line = |axis| Line { cell, axis, points: size.three_sides()[axis], is_volume: size.is_volume() };
    let all = (0..3).filter(|&axis| axes[axis]).map(line);
    let longer: Vec<_> = all.clone().filter(|line| line.points > 1).collect();
    if longer.is_empty() { all.take(1).collect() } else { longer }
}

impl Transforms {
    pub(super) fn new() -> Self {
        Self(Shelf::with_room(MAX_TRANSFORMS))
    }

    pub(super) fn prepare(&self, kernels: &Kernels, cell: CellType, size: Extent, axes: [bool; 3]) -> Result<()> {
        lines(cell, size, axes)
            .into_iter()
            .try_for_each(|line| self.of(kernels, line)?.batch(kernels, cell, size).map(drop))
    }

    pub(super) fn run(
        &self,
        kernels: &Kernels,
        source: &Rc<Texture>,
        target: &Rc<Texture>,
        axes: [bool; 3],
        is_inverse: bool,
    ) -> Result<()> {
        lines(source.cell, source.size, axes).into_iter().enumerate().try_for_each(|(index, line)| {
            self.of(kernels, line)?.run(kernels, if index == 0 { source } else { target }, target, is_inverse)
        })
    }

    fn of(&self, kernels: &Kernels, line: Line) -> Result<Rc<Transform>> {
        self.0.get_or_link(line, || Transform::new(kernels, line).map(Rc::new))
    }
}

impl Transform {
    fn new(kernels: &Kernels, Line { cell, axis, points, is_volume }: Line) -> Result<Self> {
        let (is_double, is_gpu) = (cell.scalar() == Scalar::Double, kernels.gl.caps.info.is_gpu);
        let plan = Plan::new(points, Limits::of(is_gpu, kernels.gl.caps.shared_words, axis));
        let mut table = if plan.padded == points { vec![[0.0; 2]] } else { table::chirp(points) };
        if plan.padded != points {
            table.extend(table::filter(&table, plan.padded));
        }
        let link = |(index, pass): (usize, &plan::Pass)| {
            let (code, words, room) = (Code::new(is_double), cell.bytes() / 4, pass.room());
            let counts = [
                ("POINTS", points),
                ("PADDED", plan.padded),
                ("LENGTH", pass.length),
                ("MEMBERS", pass.members),
                ("BUNDLE", pass.bundle),
                ("RIBBON", plan.ribbon),
                ("ROOM", room),
                ("CHIRP", 0),
                ("FILTER", points),
            ];
            let flags =
                [("IS_DOUBLE", is_double), ("IS_FIRST", index == 0), ("IS_LAST", index + 1 == plan.passes.len())];
            let mut head = format!("#define AXIS {axis}\n#define C {cell}\n#define STORED {}\n", cell.carrier());
            head += &format!("#define SCALE {}\n", code.literal(1.0 / f64::from(points)));
            head.extend(counts.map(|(name, count)| format!("#define {name} {count}u\n")));
            head.extend(flags.map(|(name, flag)| format!("#define {name} {}\n", u8::from(flag))));
            // More of a point's words at once save barriers. On a GPU they would soon crowd other groups out.
            let shared_words = if is_gpu { 2400 } else { 8192 };
            let planes = (1 << (shared_words / (room * pass.bundle)).max(1).ilog2()).min(words);
            let main = Writer { code, pass, table: &mut table, words, planes }.main();
            let body = [include_str!("../glsl/fft.glsl"), &main].concat();
            kernels.link_grid(pass.members * pass.bundle, &(head + &ports(&[cell], is_volume)), &body)
        };
        let linked = plan.passes.iter().enumerate().map(link).collect::<Result<_>>()?;
        Ok(Self { plan, linked, table: upload(kernels, &table, is_double)? })
    }

    /// The lines that go through the passes together, and the buffers between those.
    fn batch(&self, kernels: &Kernels, cell: CellType, size: Extent) -> Result<(u32, Vec<Rc<Buffer>>)> {
        let (lines, line_bytes) = (size.cells() / self.plan.points as usize, self.plan.padded as usize * cell.bytes());
        // A GPU gains more from few launches than from batches that stay in its cache.
        let most = kernels.gl.caps.info.max_buffer_bytes.min(kernels.pool.max_buffer_bytes() / 2);
        let batch = if self.linked.len() == 1 { lines } else { lines.min(1 << (most / line_bytes).ilog2()) };
        let buffers = (1..self.linked.len()).map(|slot| {
            kernels.pool.scratch_buffer(slot - 1, batch.next_multiple_of(self.plan.ribbon as usize) * line_bytes)
        });
        Ok((batch as u32, buffers.collect::<Result<_>>()?))
    }

    fn run(&self, kernels: &Kernels, source: &Rc<Texture>, target: &Rc<Texture>, is_inverse: bool) -> Result<()> {
        let (size, (batch, between)) = (source.size, self.batch(kernels, source.cell, source.size)?);
        let lines = (size.cells() / self.plan.points as usize) as u32;
        for first in (0..lines).step_by(batch as usize) {
            let count = batch.min(lines - first);
            for (index, (pass, kernel)) in self.plan.passes.iter().zip(&self.linked).enumerate() {
                let (from, to) = (index.checked_sub(1).map(|index| &between[index]), between.get(index));
                // The table stands in for a buffer that the kernel does not use.
                let bound = [(None, false), (from, false), (to, to.is_some())];
                let grid = Grid {
                    groups: (count.next_multiple_of(self.plan.ribbon) * (self.plan.padded / pass.length))
                        .div_ceil(pass.bundle),
                    inputs: from.is_none().then(|| source.clone()).into_iter().collect(),
                    outputs: to.is_none().then(|| target.clone()).into_iter().collect(),
                    buffers: bound
                        .map(|(buffer, is_written)| (buffer.unwrap_or(&self.table).clone(), is_written))
                        .into(),
                    size,
                    given: [first, count, is_inverse.into(), 0],
                };
                kernels.launch_grid(kernel, grid)?;
            }
        }
        Ok(())
    }
}

fn upload(kernels: &Kernels, table: &[Complex], is_double: bool) -> Result<Rc<Buffer>> {
    let floats: Vec<f32> = table.as_flattened().iter().map(|&part| part as f32).collect();
    let bytes: &[u8] = if is_double { bytemuck::cast_slice(table) } else { bytemuck::cast_slice(&floats) };
    let buffer = kernels.pool.making_room(|gl| Buffer::new(gl, bytes.len()))?;
    let fill = || {
        buffer.write(0, bytes);
        Ok(())
    };
    kernels.gl.checked(|| "the constants of an FFT".into(), fill)?;
    Ok(Rc::new(buffer))
}
