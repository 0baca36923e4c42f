//! Turns rectangle samplers into 2D ones that read the same cells. Vulkan and GLSL ES have no rectangles.

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Capability, Dim, GlslStd450Op, ImageOperands, Op};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::compiler::spirv::{Id, Module, Number, Type, id_of, instruction};

/// Desktop GLSL has rectangles, but SPIRV-Cross writes an invalid `texelFetch` for them.
pub(super) fn lower_if_fetched(module: &mut Module) {
    let is_rectangle =
        |image: Id| matches!(module.describe(module.type_of(image)), Type::Image { dim: Dim::DimRect, .. });
    if module
        .raw
        .all_inst_iter()
        .any(|inst| inst.class.opcode == Op::ImageFetch && is_rectangle(id_of(&inst.operands[0])))
    {
        lower(module);
    }
}

pub(super) fn lower(module: &mut Module) {
    let mut functions = std::mem::take(&mut module.raw.functions);
    for block in functions.iter_mut().flat_map(|function| &mut function.blocks) {
        let mut writer = Writer { module, code: Vec::new() };
        for mut inst in std::mem::take(&mut block.instructions) {
            writer.adapt(&mut inst);
            writer.code.push(inst);
        }
        block.instructions = writer.code;
    }
    module.raw.functions = functions;

    let raw = &mut module.raw;
    let [rectangles, queries] = [Capability::SampledRect, Capability::ImageQuery]
        .map(|capability| instruction(Op::Capability, [capability.into()]));
    if raw.capabilities.contains(&rectangles) {
        raw.capabilities.retain(|capability| *capability != rectangles && *capability != queries);
        raw.capabilities.push(queries);
    }
    // The module may have had the 2D type already, and no such type may be declared twice.
    let (mut first, mut repeats) = (FxHashMap::default(), FxHashMap::default());
    for inst in raw.all_inst_iter_mut() {
        for id in inst.operands.iter_mut().filter_map(Operand::id_ref_any_mut).chain(&mut inst.result_type) {
            *id = repeats.get(id).copied().unwrap_or(*id);
        }
        if inst.class.opcode == Op::TypeImage && inst.operands[1] == Dim::DimRect.into() {
            inst.operands[1] = Dim::Dim2D.into();
        }
        if let (Op::TypeImage | Op::TypeSampledImage | Op::TypeFunction, Some(id)) = (inst.class.opcode, inst.result_id)
        {
            let original = *first.entry((inst.class.opcode, inst.operands.clone())).or_insert(id);
            repeats.extend((original != id).then_some((id, original)));
        }
    }
    let dropped: FxHashSet<Id> = repeats.into_keys().collect();
    raw.types_global_values.retain(|global| global.result_id.is_none_or(|id| !dropped.contains(&id)));
    *module = Module::index(std::mem::take(raw));
}

struct Writer<'m> {
    module: &'m mut Module,
    code: Vec<Instruction>,
}

impl Writer<'_> {
    fn write(&mut self, op: Op, ty: Id, operands: Vec<Operand>) -> Id {
        let id = self.module.fresh_value(ty);
        self.code.push(Instruction::new(op, Some(ty), Some(id), operands));
        id
    }

    fn op(&mut self, op: Op, ty: Id, args: &[Id]) -> Id {
        self.write(op, ty, args.iter().copied().map(Operand::IdRef).collect())
    }

    /// Adapts one instruction, if it works on a rectangle.
    fn adapt(&mut self, inst: &mut Instruction) {
        use Op::*;
        let op = inst.class.opcode;
        let is_projected = matches!(op, ImageSampleProjImplicitLod | ImageSampleProjExplicitLod);
        if !(is_projected
            || matches!(
                op,
                ImageSampleImplicitLod | ImageSampleExplicitLod | ImageGather | ImageFetch | ImageQuerySize
            ))
        {
            return;
        }
        let source = id_of(&inst.operands[0]);
        let ty = self.module.type_of(source);
        let image = if let Type::SampledImage(image) = self.module.describe(ty) { image } else { ty };
        if !matches!(self.module.describe(image), Type::Image { dim: Dim::DimRect, .. }) {
            return;
        }
        let (mut operands, level) = (inst.operands.clone(), Operand::IdRef(self.module.int(0)));
        match op {
            ImageQuerySize => operands.push(level),
            ImageFetch => {
                let mask = operands.get(2).map_or(ImageOperands::NONE, Operand::unwrap_image_operands);
                operands.splice(2..operands.len().min(3), [(mask | ImageOperands::LOD).into(), level]);
            }
            _ => {
                operands[1] =
                    Operand::IdRef(self.normalized(source, image, id_of(&operands[1]), is_projected, op == ImageGather))
            }
        }
        let op = match op {
            ImageQuerySize => ImageQuerySizeLod,
            ImageSampleProjImplicitLod => ImageSampleImplicitLod,
            ImageSampleProjExplicitLod => ImageSampleExplicitLod,
            same => same,
        };
        *inst = Instruction::new(op, inst.result_type, inst.result_id, operands);
    }

    /// The centre of the cell that a point lies in, as a share of the size. For a gather, the corner of its four cells.
    /// Both are half a cell from any other answer, so the division cannot change which cells are read.
    fn normalized(&mut self, sampler: Id, image: Id, coordinate: Id, is_projected: bool, is_gather: bool) -> Id {
        let [pair, ints] = [Number::Float, Number::Int].map(|number| self.module.number_type(number, 2));
        let pick = |writer: &mut Self, components: [u32; 2]| {
            let operands = [coordinate; 2].map(Operand::IdRef).into_iter().chain(components.map(Operand::LiteralBit32));
            writer.write(Op::VectorShuffle, pair, operands.collect())
        };
        let mut point = pick(self, [0, 1]);
        if is_projected {
            let divisor = pick(self, [2, 2]);
            point = self.op(Op::FDiv, pair, &[point, divisor]);
        }
        let half = Operand::IdRef(self.module.float(0.5));
        let half = self.module.intern(Op::ConstantComposite, Some(pair), vec![half; 2]);
        if is_gather {
            point = self.op(Op::FAdd, pair, &[point, half]);
        }
        let floor = vec![
            Operand::IdRef(self.module.glsl_instruction_set()),
            Operand::LiteralExtInstInteger(GlslStd450Op::Floor as u32),
            Operand::IdRef(point),
        ];
        point = self.write(Op::ExtInst, pair, floor);
        if !is_gather {
            point = self.op(Op::FAdd, pair, &[point, half]);
        }
        let args = [self.op(Op::Image, image, &[sampler]), self.module.int(0)];
        let size = self.op(Op::ImageQuerySizeLod, ints, &args);
        let size = self.op(Op::ConvertSToF, pair, &[size]);
        self.op(Op::FDiv, pair, &[point, size])
    }
}
