//! Follows the components of vectors, so that facts about scalars pass through them.

use rspirv::dr::Operand;
use rspirv::spirv::{GlslStd450Op as Glsl, Op};
use smallvec::SmallVec;

use super::Values;
use crate::compiler::ir::{Emit, Inst, Kind};
use crate::compiler::spirv::{Id, Type};

type Components = SmallVec<[Id; 4]>;

impl Values<'_> {
    /// The part that a `CompositeExtract` takes, if its composite was built from known parts.
    pub(super) fn known_part(&mut self, inst: &Inst) -> Option<Id> {
        let (&composite, indices) = (inst.args.first().filter(|_| inst.is(Op::CompositeExtract))?, &inst.literals);
        match self.knowledge.components.get(&composite) {
            Some(components) => components.get(indices[0] as usize).copied(),
            None => indices.iter().try_fold(composite, |constant, &index| self.constant_part(constant, index)),
        }
    }

    pub(super) fn constant_part(&mut self, constant: Id, index: u32) -> Option<Id> {
        let global = self.module.global(constant)?;
        match global.class.opcode {
            Op::ConstantComposite => global.operands.get(index as usize)?.id_ref_any(),
            Op::ConstantNull => Some(self.module.zero(self.module.part_type(self.module.type_of(constant), index))),
            _ => None,
        }
    }

    pub(super) fn components(&mut self, value: Id) -> Components {
        match self.module.describe(self.module.type_of(value)) {
            Type::Vector { length, .. } => (0..length).map(|index| self.extract(value, index)).collect(),
            _ => [value].into_iter().collect(),
        }
    }

    /// Keeps track of a vector's components. One that may be coordinates is worked on as scalars.
    pub(super) fn vector_operation(&mut self, inst: Inst, element: Id, length: u32) -> Id {
        let components: Components = match inst.kind {
            Kind::Core(Op::CompositeConstruct) => inst.args.iter().flat_map(|&arg| self.components(arg)).collect(),
            Kind::Core(Op::VectorShuffle) => {
                let all: Vec<Id> = inst.args.iter().flat_map(|&arg| self.components(arg)).collect();
                inst.literals.iter().map(|&index| all.get(index as usize).copied().unwrap_or(all[0])).collect()
            }
            Kind::Core(Op::CompositeInsert) => {
                let mut components = self.components(inst.args[1]);
                components[inst.literals[0] as usize] = inst.args[0];
                components
            }
            kind if length <= self.axes
                && is_componentwise(kind)
                && !(inst.is(Op::Bitcast) && self.changes_width(&inst)) =>
            {
                let kind = if inst.is(Op::VectorTimesScalar) { Op::FMul.into() } else { kind };
                let args: Vec<Components> = inst.args.iter().map(|&arg| self.components(arg)).collect();
                let of_axis = |axis: usize| args.iter().map(|arg| arg[axis % arg.len()]).collect();
                (0..length as usize)
                    .map(|axis| self.push(Inst { kind, ty: element, args: of_axis(axis), ..inst.clone() }))
                    .collect()
            }
            _ => return self.write(inst),
        };
        if components.iter().all(|&component| self.module.is_constant(component)) {
            return self.module.intern(
                Op::ConstantComposite,
                Some(inst.ty),
                components.into_iter().map(Operand::IdRef).collect(),
            );
        }
        let vector = self.write(Inst::new(Op::CompositeConstruct, inst.ty, &components));
        self.knowledge.components.insert(vector, components);
        vector
    }

    fn changes_width(&self, cast: &Inst) -> bool {
        self.module.length(self.module.type_of(cast.args[0])) != self.module.length(cast.ty)
    }

    pub(super) fn hide_each(&mut self, value: Id) -> Id {
        let parts: Components =
            self.components(value).into_iter().map(|part| self.like(Kind::Hidden, &[part])).collect();
        self.vector(&parts)
    }
}

fn is_componentwise(kind: Kind) -> bool {
    use Op::*;
    match kind {
        Kind::Core(op) => matches!(
            op,
            IAdd | ISub
                | IMul
                | SNegate
                | SDiv
                | UDiv
                | SMod
                | SRem
                | UMod
                | BitwiseAnd
                | ShiftLeftLogical
                | ShiftRightLogical
                | ShiftRightArithmetic
                | FAdd
                | FSub
                | FMul
                | FDiv
                | FMod
                | FNegate
                | VectorTimesScalar
                | ConvertFToS
                | ConvertFToU
                | ConvertSToF
                | ConvertUToF
                | Bitcast
        ),
        Kind::Glsl(op) => matches!(
            op,
            Glsl::Floor
                | Glsl::Trunc
                | Glsl::Fract
                | Glsl::Fma
                | Glsl::SAbs
                | Glsl::SSign
                | Glsl::SMin
                | Glsl::SMax
                | Glsl::SClamp
                | Glsl::FMin
                | Glsl::FMax
                | Glsl::FClamp
        ),
        _ => false,
    }
}
