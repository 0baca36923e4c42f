//! Turns every texture function into abstract reads of whole cells at integer coordinates.

mod linear;

use rspirv::spirv::{Dim, ImageOperands, Op};

use super::{formats, periodic};
use crate::cell::{Edge, Narrow, Scalar};
use crate::compiler::interface::Interface;
use crate::compiler::ir::{Block, Code, Coordinates, Definitions, Emit, Inst, Kind};
use crate::compiler::reflect::inputs_at;
use crate::compiler::spirv::{Id, Number, Type};
use crate::compiler::target::Linkage;
use crate::error::{Result, bail};

/// The optional operands of a texture function that matter to an array, which has one level.
#[derive(Default)]
struct Extras {
    level: Option<Id>,
    offset: Option<Id>,
    /// An offset for each cell of a gather.
    offsets: Option<Id>,
}

impl Extras {
    fn of(inst: &Inst) -> Self {
        let mask = ImageOperands::from_bits_truncate(inst.literals.first().copied().unwrap_or(0));
        let mut args = inst.args.iter().copied().skip(if inst.is(Op::ImageGather) { 3 } else { 2 });
        let mut extras = Self::default();
        for operand in mask.iter() {
            let value = args.nth(usize::from(operand == ImageOperands::GRAD));
            match operand {
                ImageOperands::LOD => extras.level = value,
                ImageOperands::CONST_OFFSET | ImageOperands::OFFSET => extras.offset = value,
                ImageOperands::CONST_OFFSETS => extras.offsets = value,
                _ => {}
            }
        }
        extras
    }
}

pub(crate) fn lower(block: Block, code: &mut Code<'_>, interface: &Interface, linkage: Linkage) -> Result<()> {
    let definitions = Definitions::of_references(&block, code.module);
    code.rewrite(block, &mut |code, inst| {
        let Some(dim) = image_dim(code, inst) else { return Ok(None) };
        let (variable, indices) = definitions.trace(inst.args[0]);
        // An array of samplers may have a run-time index. Then each is read, and one result is kept.
        let mut result = None;
        for input in inputs_at(interface, code.module, variable, &indices) {
            let (declared, mut is_meant) = (&interface.inputs[input], code.module.bool(true));
            for (&index, &step) in indices.iter().zip(&declared.path) {
                let index = code.signed(index);
                let is_equal = code.compare(Op::IEqual, index, step as i32);
                is_meant = code.like(Op::LogicalAnd, &[is_meant, is_equal]);
            }
            let read = Read {
                input,
                scalar: declared.scalar,
                axes: declared.axes(),
                edge: declared.unit.map_or(Edge::Default, |unit| linkage.edge(unit)),
                narrow: declared.unit.and_then(|unit| linkage.narrow_input(unit)),
                is_linear: declared.unit.is_some_and(|unit| linkage.is_linear(unit)),
                is_rectangle: dim == Dim::DimRect,
                is_meant,
            };
            let value = read.lower(code, inst)?;
            result = Some(result.map_or(value, |earlier| code.select(is_meant, value, earlier)));
        }
        Ok(result)
    })
}

/// The dimension of the image that `inst` reads or asks about, if it does.
fn image_dim(code: &Code<'_>, inst: &Inst) -> Option<Dim> {
    let first = *inst.args.first().filter(|_| !inst.is(Op::Image) && !inst.is(Op::CopyObject))?;
    let mut ty = code.module.type_of(first);
    loop {
        match code.module.describe(ty) {
            Type::SampledImage(image) => ty = image,
            Type::Image { dim, .. } => return Some(dim),
            _ => return None,
        }
    }
}

/// One texture function on one input.
struct Read {
    input: usize,
    scalar: Scalar,
    axes: usize,
    /// The array's own rule.
    edge: Edge,
    narrow: Option<Narrow>,
    is_linear: bool,
    is_rectangle: bool,
    /// Whether this is the input that the function was given.
    is_meant: Id,
}

impl Read {
    fn lower(&self, code: &mut Code<'_>, inst: &Inst) -> Result<Id> {
        let (Kind::Core(op), extras) = (inst.kind, Extras::of(inst)) else {
            bail!(Unsupported, "unknown image function")
        };
        Ok(match op {
            Op::ImageSampleImplicitLod | Op::ImageSampleExplicitLod => {
                let point = code.coordinates(inst.args[1], self.axes);
                self.sample(code, point, extras.offset)
            }
            Op::ImageSampleProjImplicitLod | Op::ImageSampleProjExplicitLod => {
                let (mut point, divisor) =
                    (code.coordinates(inst.args[1], self.axes), code.extract(inst.args[1], self.axes as u32));
                point.iter_mut().for_each(|coordinate| *coordinate = code.like(Op::FDiv, &[*coordinate, divisor]));
                self.sample(code, point, extras.offset)
            }
            Op::ImageFetch => {
                let cell = code.coordinates(inst.args[1], self.axes).into_iter().map(|at| code.signed(at)).collect();
                let cell = shifted(code, cell, extras.offset);
                self.read(code, &cell, Edge::Zero, extras.level)
            }
            Op::ImageGather if self.axes == 2 => self.gather(code, inst, &extras),
            Op::ImageQuerySize | Op::ImageQuerySizeLod => {
                let size = code.size_of(self.input, self.axes);
                let size = code.vector(&size);
                code.op(
                    if code.module.type_of(size) == inst.ty { Op::CopyObject } else { Op::Bitcast },
                    inst.ty,
                    &[size],
                )
            }
            Op::ImageQueryLevels => code.module.int(1),
            Op::ImageQueryLod if self.axes == 2 => code.op(Kind::LevelOfDetail(self.input), inst.ty, &[inst.args[1]]),
            other => bail!(Unsupported, "Op{other:?} cannot be used on {}", ["an array", "a volume"][self.axes - 2]),
        })
    }

    fn sample(&self, code: &mut Code<'_>, point: Coordinates, offset: Option<Id>) -> Id {
        let point = self.in_cells(code, &point, if self.is_linear { 0.5 } else { 0.0 });
        let cell = self.cell_at(code, &point, offset);
        if !self.is_linear {
            return self.read(code, &cell, Edge::Clamp, None);
        }
        let pairs: Vec<[Id; 2]> = cell.iter().map(|&first| [first, code.with_int(Op::IAdd, first, 1)]).collect();
        let corner = |bits: usize| (0..self.axes).map(|axis| pairs[axis][bits >> axis & 1]).collect::<Coordinates>();
        let texels: Vec<Id> =
            (0..1 << self.axes).map(|bits| self.read(code, &corner(bits), Edge::Clamp, None)).collect();
        linear::blend(code, &texels, &point, self.scalar)
    }

    /// A point as it is counted in cells, and moved back by `back` of them.
    fn in_cells(&self, code: &mut Code<'_>, point: &[Id], back: f32) -> Coordinates {
        let size = code.size_of(self.input, self.axes);
        let coordinates = (0..self.axes).map(|axis| {
            let mut coordinate = point[axis];
            if !self.is_rectangle {
                let size = code.scalar(Op::ConvertSToF, Number::Float, &[size[axis]]);
                coordinate = code.like(Op::FMul, &[coordinate, size]);
            }
            if back != 0.0 {
                let back = code.module.float(back);
                coordinate = code.like(Op::FSub, &[coordinate, back]);
            }
            coordinate
        });
        coordinates.collect()
    }

    /// The cell that holds a point, plus the offset.
    fn cell_at(&self, code: &mut Code<'_>, point: &[Id], offset: Option<Id>) -> Coordinates {
        let size = code.size_of(self.input, self.axes);
        let cell = (0..self.axes)
            .map(|axis| match periodic::period(code, size[axis], self.edge) {
                Some(period) => periodic::cell_of(code, point[axis], period),
                None => code.scalar(Kind::CellOf { repeats: false }, Number::Int, &[point[axis]]),
            })
            .collect();
        shifted(code, cell, offset)
    }

    fn gather(&self, code: &mut Code<'_>, inst: &Inst, extras: &Extras) -> Id {
        let point = code.coordinates(inst.args[1], self.axes);
        let point = self.in_cells(code, &point, 0.5);
        let corner = self.cell_at(code, &point, extras.offset);
        let component = code.module.constant_bits(inst.args[2]).unwrap_or(0);
        let values = [(0, [0, 1]), (1, [1, 1]), (2, [1, 0]), (3, [0, 0])].map(|(index, step)| {
            let cell = match extras.offsets {
                Some(offsets) => {
                    let offset = code.extract(offsets, index);
                    shifted(code, corner.clone(), Some(offset))
                }
                None => (0..2).map(|axis| code.with_int(Op::IAdd, corner[axis], step[axis])).collect(),
            };
            let texel = self.read(code, &cell, Edge::Clamp, None);
            code.extract(texel, component)
        });
        code.vector(&values)
    }

    /// Reads one cell. `usual` is the edge rule of the function, for an array that has none of its own.
    fn read(&self, code: &mut Code<'_>, cell: &[Id], usual: Edge, level: Option<Id>) -> Id {
        let (may_stray, level) = (self.edge != Edge::Default, level.unwrap_or_else(|| code.module.int(0)));
        let kind = Kind::Read { input: self.input, edge: if may_stray { self.edge } else { usual }, may_stray };
        let ty = code.module.number_type(self.scalar.carrier(), 4);
        let texel = code.op(kind, ty, &[cell, &[level, self.is_meant]].concat());
        match self.narrow {
            Some(narrow) => {
                let components = code.split::<4>(texel).map(|component| formats::read(code, component, narrow));
                code.vector(&components)
            }
            None if self.scalar == Scalar::Double => formats::without_alpha(code, texel, self.input),
            None => texel,
        }
    }
}

fn shifted(code: &mut Code<'_>, cell: Coordinates, offset: Option<Id>) -> Coordinates {
    let Some(offset) = offset else { return cell };
    let offset = code.coordinates(offset, cell.len());
    cell.into_iter().zip(offset).map(|(at, by)| code.like(Op::IAdd, &[at, by])).collect()
}
