//! Reads of inputs: fetching one cell, sampling its centre, or gathering four.

use rspirv::spirv::{GlslStd450Op as Glsl, ImageOperands, Op};
use rustc_hash::{FxHashMap, FxHashSet};

use super::globals::Globals;
use crate::compiler::ir::{self, Axis, Code, Coordinates, Emit, Inst, Kind, Parameter, Stmt};
use crate::compiler::spirv::{Id, Number, Type};
use crate::compiler::target::Target;

/// What a gather costs, in fetches. Measured on an H100.
const GATHER_COST: f32 = 2.2;

/// A read: its input, and each coordinate as a value plus an offset.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Address {
    input: usize,
    /// The last is 0 unless the input is a volume.
    values: [Id; 3],
    axes: [Axis; 3],
}

/// An input, the values that coordinates are counted from, and the offset of a slice.
type Plane = (usize, [Id; 3], i32);

impl Address {
    fn of(inst: &Inst) -> Option<Self> {
        let Kind::Texel { input, axes } = inst.kind else { return None };
        Some(Self { input, values: [0, 1, 2].map(|axis| inst.args.get(axis).copied().unwrap_or(0)), axes })
    }

    /// Reads can share a quad only if they have this in common.
    fn plane(self) -> Plane {
        (self.input, self.values, self.axes[2].offset)
    }

    fn is_in_volume(self) -> bool {
        self.values[2] != 0
    }

    /// The first cell of the 2x2 quad that holds this one, where quads start at offsets of this parity.
    fn quad(mut self, parity: [i32; 2]) -> Self {
        for (axis, parity) in self.axes.iter_mut().zip(parity) {
            (axis.offset, axis.is_clamped) = (axis.offset.wrapping_sub((axis.offset ^ parity) & 1), true);
        }
        self
    }

    fn coordinate(self, code: &mut Code<'_>, axis: usize) -> Id {
        match (self.values[axis], self.axes[axis].offset) {
            (value, 0) => value,
            (value, offset) if code.module.constant_bits(value) == Some(0) => code.module.int(offset),
            (value, offset) => code.with_int(Op::IAdd, value, offset),
        }
    }

    /// The same, but clamped to the `size` if it must be.
    fn confined(self, code: &mut Code<'_>, axis: usize, size: Id) -> Id {
        let (coordinate, last) = (self.coordinate(code, axis), code.with_int(Op::IAdd, size, -1));
        if self.axes[axis].is_clamped { code.clamp(coordinate, 0, last) } else { coordinate }
    }

    /// The point `step` cells past it, as a share of the array's size. The sampler clamps that to the edge.
    /// A cell's centre and a quad's middle are half a cell from any other answer, so rounding cannot matter.
    fn normalized(self, code: &mut Code<'_>, step: f32) -> Id {
        let [step, beyond] = [step, 2.0].map(|value| code.module.float(value));
        let point = [0, 1].map(|axis| {
            let cell = self.coordinate(code, axis);
            let cell = code.scalar(Op::ConvertSToF, Number::Float, &[cell]);
            let factors =
                [code.like(Op::FAdd, &[cell, step]), code.parameter(Parameter::Reciprocal { input: self.input, axis })];
            let share = code.like(Op::FMul, &factors);
            // A software sampler turns the share back into an `int`, which must not overflow.
            if self.axes[axis].is_near { share } else { code.like(Glsl::FMin, &[share, beyond]) }
        });
        let layer = self.is_in_volume().then(|| {
            let depth = code.parameter(Parameter::Size { input: self.input, axis: 2 });
            let slice = if self.axes[2].is_near { self.coordinate(code, 2) } else { self.confined(code, 2, depth) };
            code.scalar(Op::ConvertSToF, Number::Float, &[slice])
        });
        code.vector(&point.into_iter().chain(layer).collect::<Coordinates>())
    }
}

pub(super) struct Reader {
    samples: bool,
    /// For each plane of an input that is gathered: the parity of the column and row at which its quads start.
    quads: FxHashMap<Plane, [i32; 2]>,
}

impl Reader {
    /// Gathers each input where that is allowed and cheaper, with the parity that needs the fewest quads.
    pub(super) fn new(block: &[Stmt], target: &Target, may_gather: impl Fn(usize) -> bool) -> Self {
        let mut reads = FxHashMap::<Plane, FxHashSet<Address>>::default();
        ir::walk(block, &mut |stmt| {
            if let Stmt::Let(_, inst) = stmt
                && let Some(address) = Address::of(inst).filter(|address| may_gather(address.input))
            {
                reads.entry(address.plane()).or_default().insert(address);
            }
        });
        let mut savings = FxHashMap::<usize, f32>::default();
        let choose = |(plane, reads): (Plane, FxHashSet<Address>)| {
            let quads = |parity: [i32; 2]| reads.iter().map(|read| read.quad(parity)).collect::<FxHashSet<_>>().len();
            let (count, parity) =
                [[0, 0], [1, 0], [0, 1], [1, 1]].map(|parity| (quads(parity), parity)).into_iter().min()?;
            *savings.entry(plane.0).or_default() += reads.len() as f32 - count as f32 * GATHER_COST;
            Some((plane, parity))
        };
        let mut quads: FxHashMap<_, _> = reads.into_iter().filter_map(choose).collect();
        quads.retain(|(input, ..), _| savings[input] > 0.0);
        Self { samples: target.samples_faster, quads }
    }

    pub(super) fn gathered(&self) -> impl Iterator<Item = usize> {
        self.quads.keys().map(|plane| plane.0)
    }

    /// Writes what stands for `inst`, if it is a read.
    pub(super) fn select(&self, code: &mut Code<'_>, inst: &Inst, globals: &Globals) -> Option<Id> {
        if let Kind::LevelOfDetail(input) = inst.kind {
            let sampler = code.load(globals.samplers[&input].own);
            return Some(code.op(Op::ImageQueryLod, inst.ty, &[sampler, inst.args[0]]));
        }
        let address = Address::of(inst)?;
        let samplers = &globals.samplers[&address.input];
        if let Some(&parity) = self.quads.get(&address.plane()) {
            return Some(gathered(code, address, parity, samplers.bits, inst.ty));
        }
        let sampler = code.load(samplers.own);
        let (op, args) = if self.samples {
            (Op::ImageSampleExplicitLod, [sampler, address.normalized(code, 0.5), code.module.float(0.0)])
        } else {
            let Type::SampledImage(image) = code.module.describe(code.module.type_of(sampler)) else {
                unreachable!("it is a sampler")
            };
            (Op::ImageFetch, [code.op(Op::Image, image, &[sampler]), cell(code, address), code.module.int(0)])
        };
        Some(code.push(Inst::new(op, inst.ty, &args).with_literals(&[ImageOperands::LOD.bits()])))
    }
}

fn cell(code: &mut Code<'_>, address: Address) -> Id {
    let size = code.size_of(address.input, 2 + usize::from(address.is_in_volume()));
    let at: Coordinates = size.iter().enumerate().map(|(axis, &size)| address.confined(code, axis, size)).collect();
    code.vector(&at)
}

/// Takes a one-component cell from its quad. NVIDIA flushes subnormals when it gathers floats, so it gets integers.
fn gathered(code: &mut Code<'_>, address: Address, parity: [i32; 2], sampler: Id, ty: Id) -> Id {
    let (quad, (number, ..)) = (address.quad(parity), code.module.shape(ty).expect("a texel is a vector"));
    let integers = if number == Number::Float { code.module.number_type(Number::Int, 4) } else { ty };
    let args = [code.load(sampler), quad.normalized(code, 1.0), code.module.int(0)];
    let four = code.op(Op::ImageGather, integers, &args);
    let four = code.recast(four, ty);
    let [column, row] = [0, 1].map(|axis| usize::from(address.axes[axis].offset != quad.axes[axis].offset));
    // A fetch gives the missing components too, and the driver cannot fold them there.
    let missing = code.missing_components(number.scalar().expect("a texel has a cell's scalar type"));
    let mut components = missing.map(|missing| code.like(Kind::Hidden, &[missing]));
    components[0] = code.extract(four, [[3, 2], [0, 1]][row][column]);
    code.vector(&components)
}
