//! A stable radix sort: four rounds, from the lowest byte of the keys to the highest. `glsl/sort.glsl` describes a round.
//!
//! The first round reads the arrays, and the last writes them. In between, the items pass between two buffers.

use std::rc::Rc;

use crate::cell::{CellType, Scalar};
use crate::error::Result;
use crate::extent::{Extent, Point};
use crate::gl::buffer::Buffer;
use crate::gl::texture::Texture;
use crate::rect::Rect;
use crate::runtime::kernels::{Grid, Kernels, Shelf, copy, ports};
use crate::runtime::launcher::Executable;

/// The values of a byte, and the invocations of a group.
const DIGITS: u32 = 256;
/// The digits whose tallies one group sums.
const COLUMNS: u32 = 8;
/// Up to this many tiles, each group sums the tallies for itself, which saves a launch.
const FEW_TILES: u32 = 32;

/// An array's texture before the sort, and after it. They may be one.
type Ends = [Rc<Texture>; 2];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Stage {
    Count,
    Offsets,
    Scatter,
}

/// A kernel, with all that decides its text.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Source {
    stage: Stage,
    order: Scalar,
    has_cargo: bool,
    is_first: bool,
    is_last: bool,
    /// The cells as the kernel sees them.
    keys: CellType,
    values: CellType,
    is_volume: bool,
}

const WORD: CellType = CellType::of(Scalar::Uint, 1);

/// What the sort keeps for each key, in each of its two buffers.
pub(crate) fn item_bytes(has_values: bool) -> usize {
    if has_values { 8 } else { 4 }
}

/// Whether values that are seen so can travel with their keys.
fn is_word(cell: CellType) -> bool {
    cell.components() == 1 && matches!(cell.scalar(), Scalar::Int | Scalar::Uint)
}

fn has_ballots(kernels: &Kernels) -> bool {
    kernels.gl.caps.lanes == 32
}

/// The items of one invocation. With 15, three groups fit in the 48 KiB of shared memory that NVIDIA gives.
fn items_each(kernels: &Kernels) -> u32 {
    if kernels.gl.caps.info.is_gpu { 15 } else { 8 }
}

fn tiles(kernels: &Kernels, size: Extent) -> u32 {
    (size.cells() as u32).div_ceil(DIGITS * items_each(kernels))
}

/// The two for the items, and the tallies.
fn buffers(kernels: &Kernels, size: Extent, has_values: bool) -> Result<[Rc<Buffer>; 3]> {
    let (items, tallies) = (size.cells() * item_bytes(has_values), 4 * DIGITS * (tiles(kernels, size) + 1));
    let scratch = |slot, bytes| kernels.pool.scratch_buffer(slot, bytes);
    Ok([scratch(0, items)?, scratch(1, items)?, scratch(2, tallies as usize)?])
}

pub(super) fn reserve(kernels: &Kernels, size: Extent, values: Option<CellType>) -> Result<()> {
    let (_held, pool) = (buffers(kernels, size, values.is_some())?, &kernels.pool);
    let wide = values.filter(|cell| !is_word(cell.as_bits()));
    wide.map_or(Ok(()), |cell| pool.take(cell, size).map(|texture| pool.give_back(texture)))
}

/// As integers if they can be, because GLSL may change a float even in a mere move.
fn as_bits(ends: Ends) -> Ends {
    ends[0].as_bits().zip(ends[1].as_bits()).map_or(ends, Ends::from)
}

pub(super) struct Sorter(Shelf<Source>);

impl Sorter {
    pub(super) fn new() -> Self {
        Self(Shelf::new())
    }

    pub(super) fn sort(&self, kernels: &Kernels, keys: Ends, values: Option<Ends>) -> Result<()> {
        let order = keys[0].cell.scalar();
        match values {
            // The last round fetches such values while it writes them.
            Some([old, new]) if Rc::ptr_eq(&old, &new) && !(old.has_bits() && is_word(old.cell.as_bits())) => {
                let aside = kernels.pool.take(old.cell, old.size)?;
                copy(kernels, &aside, Point::ORIGIN, &old, Rect::sized(old.size))?;
                let sorted = self.rounds(kernels, order, as_bits(keys), Some(as_bits([aside.clone(), new])));
                kernels.pool.give_back(aside);
                sorted
            }
            _ => self.rounds(kernels, order, as_bits(keys), values.map(as_bits)),
        }
    }

    fn rounds(&self, kernels: &Kernels, order: Scalar, keys: Ends, values: Option<Ends>) -> Result<()> {
        let (size, has_cargo) = (keys[0].size, values.is_some());
        let ([mut source, mut target, tallies], tiles) = (buffers(kernels, size, has_cargo)?, tiles(kernels, size));
        let ends = |end: usize| [&keys].into_iter().chain(&values).map(|ends| ends[end].clone()).collect::<Vec<_>>();
        let stages: &[_] = match tiles {
            1 => &[Stage::Scatter],
            ..=FEW_TILES => &[Stage::Count, Stage::Scatter],
            _ => &[Stage::Count, Stage::Offsets, Stage::Scatter],
        };
        for round in 0..4 {
            for &stage in stages {
                let (is_scatter, has_items) = (stage == Stage::Scatter, stage != Stage::Offsets);
                let (is_first, is_last) = (has_items && round == 0, is_scatter && round == 3);
                let has_arrays = is_first || is_last;
                let kernel = Source {
                    stage,
                    order: if has_items { order } else { Scalar::Uint },
                    has_cargo: has_items && has_cargo,
                    is_first,
                    is_last,
                    keys: if has_arrays { keys[0].cell } else { WORD },
                    values: values.as_ref().filter(|_| has_arrays).map_or(WORD, |values| values[0].cell.widened()),
                    is_volume: has_arrays && size.is_volume(),
                };
                let grid = Grid {
                    groups: if has_items { tiles } else { DIGITS / COLUMNS },
                    inputs: if has_arrays { ends(0) } else { Vec::new() },
                    outputs: if is_last { ends(1) } else { Vec::new() },
                    buffers: vec![
                        (tallies.clone(), !is_scatter),
                        (source.clone(), false),
                        (target.clone(), is_scatter),
                    ],
                    size,
                    given: [8 * round, tiles, (tiles <= FEW_TILES).into(), 0],
                };
                kernels.launch_grid(&*self.0.get_or_link(kernel, || kernel.link(kernels))?, grid)?;
            }
            std::mem::swap(&mut source, &mut target);
        }
        Ok(())
    }
}

impl Source {
    fn link(self, kernels: &Kernels) -> Result<Rc<Executable>> {
        let invocations = match self.stage {
            Stage::Offsets => COLUMNS * if kernels.gl.caps.info.is_gpu { 128 } else { 8 },
            _ => DIGITS,
        };
        kernels.link_grid(invocations, &self.head(kernels), include_str!("glsl/sort.glsl"))
    }

    fn head(self, kernels: &Kernels) -> String {
        let (bits, texel) = match self.keys.scalar() {
            Scalar::Float => ("floatBitsToUint", "vec4(uintBitsToFloat(bits))"),
            Scalar::Int => ("uint", "ivec4(bits)"),
            _ => ("uint", "uvec4(bits)"),
        };
        let numbers = [
            ("COUNT", Stage::Count as u32),
            ("OFFSETS", Stage::Offsets as u32),
            ("STAGE", self.stage as u32),
            ("FLOATS", Scalar::Float as u32),
            ("INTS", Scalar::Int as u32),
            ("UINTS", Scalar::Uint as u32),
            ("KEYS", self.order as u32),
            ("IS_FIRST", self.is_first.into()),
            ("IS_LAST", self.is_last.into()),
            ("HAS_CARGO", self.has_cargo.into()),
            ("CARRIES_VALUES", (self.has_cargo && is_word(self.values)).into()),
            ("HAS_BALLOTS", has_ballots(kernels).into()),
        ];
        let features = ["ballot", "shuffle", "arithmetic"].into_iter().filter(|_| has_ballots(kernels));
        let mut head: String =
            features.map(|name| format!("#extension GL_KHR_shader_subgroup_{name} : require\n")).collect();
        head.extend(numbers.map(|(name, number)| format!("#define {name} {number}\n")));
        head += &format!("#define EACH {}u\n#define COLUMNS {COLUMNS}u\n", items_each(kernels));
        head += &format!("#define VALUE_TEXEL {}vec4\n", self.values.scalar().prefix());
        head += &format!("#define ITEM {}\n", CellType::of(Scalar::Uint, 1 + u8::from(self.has_cargo)));
        head += &format!("#define KEY_BITS {bits}\n#define KEY_TEXEL(bits) {texel}\n");
        head + &ports(&[self.keys, self.values], self.is_volume)
    }
}
