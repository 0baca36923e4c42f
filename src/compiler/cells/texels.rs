//! Reads of inputs: finding their integer coordinates, and fetching one cell or gathering four.

use rspirv::spirv::{GlslStd450Op as Glsl, ImageOperands, Op};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Walk;
use super::facts::{Fact, Grounded};
use crate::compiler::spirv::{Id, Number, Type};
use crate::compiler::tree::{Emit, Inst, Kind};

const FAR: i32 = Kind::FAR;
/// What a gather costs, in fetches. Measured on an H100.
const GATHER_COST: f32 = 2.2;

/// A read: its input, and each coordinate as a symbol plus an offset.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct TexelAddress {
    input: usize,
    at: [(Option<Id>, i32); 2],
}

impl TexelAddress {
    /// The first cell of the 2x2 quad that holds this one, where quads start at offsets of this parity.
    fn quad(self, parity: [i32; 2]) -> Self {
        let at =
            [0, 1].map(|axis| (self.at[axis].0, self.at[axis].1.wrapping_sub((self.at[axis].1 ^ parity[axis]) & 1)));
        Self { at, ..self }
    }
}

/// For each of `inputs` whose `texels` are cheaper to gather than to fetch: the parity that needs the fewest quads.
pub(crate) fn choose_quads(
    texels: &FxHashSet<TexelAddress>,
    inputs: impl Iterator<Item = usize>,
) -> FxHashMap<usize, [i32; 2]> {
    let choose = |input: usize| {
        let reads = || texels.iter().filter(|texel| texel.input == input);
        let quads = |parity: [i32; 2]| reads().map(|texel| texel.quad(parity)).collect::<FxHashSet<_>>().len();
        let (count, parity) =
            [[0, 0], [1, 0], [0, 1], [1, 1]].map(|parity| (quads(parity), parity)).into_iter().min()?;
        (count as f32 * GATHER_COST < reads().count() as f32).then_some((input, parity))
    };
    inputs.filter_map(choose).collect()
}

impl Walk<'_> {
    pub(super) fn cell_of(&mut self, coordinate: Id, repeats: bool) -> Id {
        let known = self.fact(coordinate).and_then(|Grounded { fact, needs }| {
            let cell = match fact {
                Fact::Real(real) => {
                    let (multiple, whole) = real.floor()?;
                    let symbol = self.multiple(real.cell, multiple);
                    self.sum(symbol, whole)
                }
                _ if repeats => return None,
                Fact::Shifted { int, cell: None, offset } if offset.floor() == 0.0 => int,
                Fact::Shifted { int, cell, offset } => {
                    let far = self.module.int(FAR);
                    let near = self.clamp(int, -FAR, far);
                    let symbol = cell.map_or(near, |cell| self.write_int(Op::IAdd, &[cell, near]));
                    self.sum(Some(symbol), offset.floor() as i32)
                }
                _ => return None,
            };
            self.knowledge.assumed |= needs;
            Some(cell)
        });
        known.unwrap_or_else(|| {
            let [low, high] = [-FAR, FAR].map(|limit| self.module.float(limit as f32));
            let near = self.like(Glsl::FClamp, &[coordinate, low, high]);
            let whole = self.like(Glsl::Floor, &[near]);
            self.write_int(Op::ConvertFToS, &[whole])
        })
    }

    /// A coordinate as a symbol and an offset, and whether the user has clamped it to an array of this size.
    fn address(&mut self, coordinate: Id, size: Id) -> ((Option<Id>, i32), bool) {
        let (address, needs) = match (self.fact(coordinate), self.fact(size)) {
            (Some(Grounded { fact: Fact::Sum { symbol, offset }, needs }), _) => {
                (((Some(symbol), offset), false), needs)
            }
            (Some(Grounded { fact: Fact::Word(word), needs: 0 }), _) => (((None, word as i32), false), 0),
            (Some(Grounded { fact: Fact::Clamped { cell, offset, last }, needs }), Some(size))
                if (self.plan.variant.gather || self.plan.target.samples_faster)
                    && size.fact == Fact::Word(last.wrapping_add(1) as u32) =>
            {
                (((Some(cell), offset), true), needs | size.needs)
            }
            _ => (((Some(coordinate), 0), false), 0),
        };
        self.knowledge.assumed |= needs;
        address
    }

    pub(super) fn texel(&mut self, input: usize, clamped: bool, cell: [Id; 2], ty: Id) -> Id {
        let variables = self.plan.globals.inputs[&input];
        let size = self.load_split::<2>(variables.extent);
        let axes = [0, 1].map(|axis| self.address(cell[axis], size[axis]));
        let address = TexelAddress { input, at: axes.map(|axis| axis.0) };
        self.texels.insert(address);
        if let Some(&parity) = self.plan.quads.get(&input) {
            return self.gathered(address, parity, ty);
        }
        let sampler = self.load(variables.sampler);
        if self.plan.target.samples_faster {
            let args = [sampler, self.normalized(address, 0.5), self.module.float(0.0)];
            return self
                .write(Inst::new(Op::ImageSampleExplicitLod, ty, &args).with_literals(&[ImageOperands::LOD.bits()]));
        }
        let at = [0, 1].map(|axis| {
            let ((symbol, offset), was_clamped) = axes[axis];
            let coordinate = self.sum(symbol, offset);
            if !clamped && !was_clamped {
                return coordinate;
            }
            let [zero, minus_one] = [0, -1].map(|value| self.module.int(value));
            let last = self.write_int(Op::IAdd, &[size[axis], minus_one]);
            self.write_int(Glsl::SClamp, &[coordinate, zero, last])
        });
        let Type::SampledImage(image) = self.module.describe(self.module.type_of(sampler)) else {
            unreachable!("it is a sampler")
        };
        let args = [self.op(Op::Image, image, &[sampler]), self.vector(&at), self.module.int(0)];
        self.write(Inst::new(Op::ImageFetch, ty, &args).with_literals(&[ImageOperands::LOD.bits()]))
    }

    /// The point `step` cells past an address, as a share of the array's size. The sampler clamps it to the edge.
    /// A cell's centre and a quad's middle are half a cell from any other answer, so rounding cannot matter.
    fn normalized(&mut self, address: TexelAddress, step: f32) -> Id {
        let reciprocal = self.load_split::<2>(self.plan.globals.inputs[&address.input].reciprocal);
        let (float, [step, beyond]) =
            (self.module.number_type(Number::Float, 1), [step, 2.0].map(|value| self.module.float(value)));
        let point = [0, 1].map(|axis| {
            let (symbol, offset) = address.at[axis];
            let cell = self.sum(symbol, offset);
            let cell = self.write(Inst::new(Op::ConvertSToF, float, &[cell]));
            let point = self.write(Inst::new(Op::FAdd, float, &[cell, step]));
            let share = self.write(Inst::new(Op::FMul, float, &[point, reciprocal[axis]]));
            // A software sampler turns the share back into an `int`, which must not overflow.
            let is_near = symbol.is_none_or(|symbol| self.knowledge.cells.contains(&symbol)) && offset < FAR;
            if is_near { share } else { self.write(Inst::new(Glsl::FMin, float, &[share, beyond])) }
        });
        self.vector(&point)
    }

    /// Takes a one-component cell from its quad. NVIDIA flushes subnormals when it gathers floats, so it gets integers.
    fn gathered(&mut self, address: TexelAddress, parity: [i32; 2], ty: Id) -> Id {
        let (quad, sampler) = (address.quad(parity), self.load(self.plan.globals.inputs[&address.input].bits));
        let (scalar, ..) = self.module.shape(ty).expect("a texel is a vector");
        let integers = if scalar == Number::Float { self.module.number_type(Number::Int, 4) } else { ty };
        let args = [sampler, self.normalized(quad, 1.0), self.module.int(0)];
        let mut four = self.write(Inst::new(Op::ImageGather, integers, &args));
        if integers != ty {
            four = self.write(Inst::new(Op::Bitcast, ty, &[four]));
        }
        let [column, row] = [0, 1].map(|axis| usize::from(address.at[axis] != quad.at[axis]));
        let value = self.extract(four, [[3, 2], [0, 1]][row][column]);
        let scalar = scalar.scalar().expect("a texel has a cell's scalar type");
        let [zero, one] = [0, scalar.one()].map(|bits| {
            // A fetch gives these too, and the driver cannot fold them there.
            let constant = self.module.constant(scalar, bits);
            self.like(Kind::Hidden, &[constant])
        });
        self.vector(&[value, zero, zero, one])
    }
}
