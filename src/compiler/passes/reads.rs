//! Turns every texture function into reads of whole cells at integer coordinates, and spells out the edge rules.

use rspirv::spirv::{Dim, ImageOperands, Op};

use super::faults::{Fault, Faults};
use super::globals::Globals;
use super::periodic;
use crate::cell::Edge;
use crate::compiler::interface::Interface;
use crate::compiler::reflect::inputs_at;
use crate::compiler::spirv::{Id, Number, Type};
use crate::compiler::target::Linkage;
use crate::compiler::tree::{Block, Code, Definitions, Emit, Inst, Kind};
use crate::error::{Result, bail};

pub(crate) struct Reads<'a> {
    pub(crate) interface: &'a Interface,
    pub(crate) globals: &'a Globals,
    pub(crate) linkage: Linkage,
    pub(crate) checked: Option<&'a Faults>,
}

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

impl Reads<'_> {
    pub(crate) fn lower(&self, block: Block, code: &mut Code<'_>) -> Result<()> {
        let definitions = Definitions::of_references(&block, code.module);
        code.rewrite(block, &mut |code, inst| {
            let Some(dim) = image_dim(code, inst) else { return Ok(None) };
            let (variable, indices) = definitions.trace(inst.args[0]);
            // An array of samplers may have a run-time index. Then each is read, and one result is kept.
            let mut result = None;
            for input in inputs_at(self.interface, code.module, variable, &indices) {
                let mut is_meant = code.module.bool(true);
                for (&index, &step) in indices.iter().zip(&self.interface.inputs[input].path) {
                    let index = code.signed(index);
                    let is_equal = code.compare(Op::IEqual, index, step as i32);
                    is_meant = code.like(Op::LogicalAnd, &[is_meant, is_equal]);
                }
                let value =
                    Read { pass: self, input, is_rectangle: dim == Dim::DimRect, is_meant }.lower(code, inst)?;
                result = Some(result.map_or(value, |earlier| code.select(is_meant, value, earlier)));
            }
            Ok(result)
        })
    }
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
struct Read<'a> {
    pass: &'a Reads<'a>,
    input: usize,
    is_rectangle: bool,
    /// Whether this is the input that the function was given.
    is_meant: Id,
}

impl Read<'_> {
    fn lower(&self, code: &mut Code<'_>, inst: &Inst) -> Result<Id> {
        let (Kind::Core(op), extras) = (inst.kind, Extras::of(inst)) else {
            bail!(Unsupported, "unknown image function")
        };
        Ok(match op {
            Op::ImageSampleImplicitLod | Op::ImageSampleExplicitLod => {
                let point = code.split(inst.args[1]);
                let cell = self.cell_at(code, point, 0.0, extras.offset);
                self.read(code, cell, Edge::Clamp, None)
            }
            Op::ImageSampleProjImplicitLod | Op::ImageSampleProjExplicitLod => {
                let [x, y, divisor] = code.split(inst.args[1]);
                let point = [x, y].map(|coordinate| code.like(Op::FDiv, &[coordinate, divisor]));
                let cell = self.cell_at(code, point, 0.0, extras.offset);
                self.read(code, cell, Edge::Clamp, None)
            }
            Op::ImageFetch => {
                let cell = code.split(inst.args[1]).map(|coordinate| code.signed(coordinate));
                let cell = shifted(code, cell, extras.offset);
                self.read(code, cell, Edge::Zero, extras.level)
            }
            Op::ImageGather => self.gather(code, inst, &extras),
            Op::ImageQuerySize | Op::ImageQuerySizeLod => {
                let size = self.extent::<2>(code);
                let size = code.vector(&size);
                code.op(
                    if code.module.type_of(size) == inst.ty { Op::CopyObject } else { Op::Bitcast },
                    inst.ty,
                    &[size],
                )
            }
            Op::ImageQueryLevels => code.module.int(1),
            Op::ImageQueryLod => {
                let sampler = code.load(self.pass.globals.inputs[&self.input].sampler);
                code.op(op, inst.ty, &[sampler, inst.args[1]])
            }
            other => bail!(Unsupported, "Op{other:?} cannot be used on an array"),
        })
    }

    fn own_edge(&self) -> Edge {
        self.pass.linkage.edge(self.pass.interface.inputs[self.input].unit.expect("the input is used"))
    }

    fn extent<const N: usize>(&self, code: &mut Code<'_>) -> [Id; N] {
        code.load_split(self.pass.globals.inputs[&self.input].extent)
    }

    /// The cell that holds `point` once it is moved back by `back` cells, plus the offset.
    fn cell_at(&self, code: &mut Code<'_>, point: [Id; 2], back: f32, offset: Option<Id>) -> [Id; 2] {
        let size = self.extent::<2>(code);
        let cell = [0, 1].map(|axis| {
            let mut coordinate = point[axis];
            if !self.is_rectangle {
                let size = code.scalar(Op::ConvertSToF, Number::Float, &[size[axis]]);
                coordinate = code.like(Op::FMul, &[coordinate, size]);
            }
            if back != 0.0 {
                let back = code.module.float(back);
                coordinate = code.like(Op::FSub, &[coordinate, back]);
            }
            match periodic::period(code, size[axis], self.own_edge()) {
                Some(period) => periodic::cell_of(code, coordinate, period),
                None => code.scalar(Kind::CellOf { repeats: false }, Number::Int, &[coordinate]),
            }
        });
        shifted(code, cell, offset)
    }

    fn gather(&self, code: &mut Code<'_>, inst: &Inst, extras: &Extras) -> Id {
        let point = code.split(inst.args[1]);
        let corner = self.cell_at(code, point, 0.5, extras.offset);
        let component = code.module.constant_bits(inst.args[2]).unwrap_or(0);
        let values = [(0, [0, 1]), (1, [1, 1]), (2, [1, 0]), (3, [0, 0])].map(|(index, step)| {
            let cell = match extras.offsets {
                Some(offsets) => {
                    let offset = code.extract(offsets, index);
                    shifted(code, corner, Some(offset))
                }
                None => [0, 1].map(|axis| code.with_int(Op::IAdd, corner[axis], step[axis])),
            };
            let texel = self.read(code, cell, Edge::Clamp, None);
            code.extract(texel, component)
        });
        code.vector(&values)
    }

    /// Reads one cell. `usual` is the edge rule of the function, for an array that has none of its own.
    fn read(&self, code: &mut Code<'_>, cell: [Id; 2], usual: Edge, level: Option<Id>) -> Id {
        let (input, own) = (&self.pass.interface.inputs[self.input], self.own_edge());
        let edge = if own == Edge::Default { usual } else { own };
        let [width, height, lacks_alpha] = self.extent(code);
        let size = [width, height];
        let at = [0, 1].map(|axis| periodic::place(code, cell[axis], size[axis], edge));
        let ty = code.module.number_type(input.scalar, 4);
        let texel = code.op(Kind::Texel { input: self.input, clamped: edge == Edge::Clamp }, ty, &at);

        let mut conditions = Vec::new();
        if edge == Edge::Zero {
            conditions.extend([0, 1].map(|axis| code.scalar(Op::ULessThan, Number::Bool, &[cell[axis], size[axis]])));
        }
        if let Some(level) = level.filter(|&level| code.module.constant_bits(level) != Some(0)) {
            conditions.push(code.compare(Op::IEqual, level, 0));
        }
        let Some(is_inside) = conditions.into_iter().reduce(|a, b| code.like(Op::LogicalAnd, &[a, b])) else {
            return texel;
        };
        if let Some(faults) = self.pass.checked.filter(|_| own == Edge::Default) {
            let is_other = code.like(Op::LogicalNot, &[self.is_meant]);
            let is_fine = code.like(Op::LogicalOr, &[is_inside, is_other]);
            faults.raise_unless(code, is_fine, Fault::Fetch(self.input), cell);
        }
        let [zero, one] = [0, input.scalar.one()].map(|bits| code.module.constant(input.scalar, bits));
        let lacks_alpha = code.compare(Op::INotEqual, lacks_alpha, 0);
        let outside = [zero, zero, zero, code.select(lacks_alpha, one, zero)];
        let inside = code.split::<4>(texel);
        let components = [0, 1, 2, 3].map(|index| code.select(is_inside, inside[index], outside[index]));
        code.vector(&components)
    }
}

fn shifted(code: &mut Code<'_>, cell: [Id; 2], offset: Option<Id>) -> [Id; 2] {
    let Some(offset) = offset else { return cell };
    let offset = code.split::<2>(offset);
    [0, 1].map(|axis| code.like(Op::IAdd, &[cell[axis], offset[axis]]))
}
