//! Sees to it that a step's result reaches the next step as if it had been stored.
//!
//! A driver that saw how it was made could fold a literal, or merge two operations, as it cannot for two calls. So a
//! float is hidden. That costs an instruction, which a sum is spared where that was tested: it is `precise`, and ends in
//! a rounding that nothing can be merged across.

use rspirv::spirv::{GlslStd450Op as Glsl, Op};
use rustc_hash::FxHashMap;

use crate::compiler::ir::{self, Code, Emit, Kind, Stmt};
use crate::compiler::spirv::{Id, Module, Number};
use crate::compiler::target::Target;

#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum Float {
    #[default]
    Unknown,
    /// It depends on what was read.
    Data,
    /// It is a sum of such, or was itself read.
    Sealed,
}

/// What is known about each component of a step's values.
pub(super) struct Handover(FxHashMap<Id, [Float; 4]>);

impl Handover {
    pub(super) fn of(block: &[Stmt], module: &Module, target: &Target) -> Self {
        let mut floats = FxHashMap::<Id, [Float; 4]>::default();
        ir::walk(if target.seals_sums { block } else { &[] }, &mut |stmt| {
            let Stmt::Let(id, inst) = stmt else { return };
            let arg = |place: usize| floats.get(&inst.args[place]).copied().unwrap_or_default();
            let from_data = |float: Float| {
                let has_data = |component| (0..inst.args.len()).any(|place| arg(place)[component] > Float::Unknown);
                [0, 1, 2, 3].map(|component| if has_data(component) { float } else { Float::Unknown })
            };
            let components = match inst.kind {
                Kind::Near { .. } | Kind::Read { .. } => [Float::Sealed; 4],
                Kind::Core(Op::FAdd | Op::FSub) | Kind::Glsl(Glsl::Fma) => from_data(Float::Sealed),
                Kind::Core(Op::FMul | Op::FDiv | Op::FNegate) => from_data(Float::Data),
                Kind::Core(Op::CompositeExtract) => {
                    [arg(0).get(inst.literals[0] as usize).copied().unwrap_or_default(); 4]
                }
                Kind::Core(Op::CompositeConstruct) if module.shape(inst.ty).is_some_and(|shape| shape.2 == 1) => {
                    [0, 1, 2, 3].map(|place| if place < inst.args.len() { arg(place)[0] } else { Float::Unknown })
                }
                _ => return,
            };
            floats.insert(*id, components);
        });
        Self(floats)
    }

    /// One component of a texel that the step writes.
    pub(super) fn component(&self, code: &mut Code<'_>, texel: Id, component: usize) -> Id {
        let scalar = code.extract(texel, component as u32);
        let is_float = code.module.shape(code.module.type_of(scalar)).is_some_and(|shape| shape.0 == Number::Float);
        let is_sealed = self.0.get(&texel).is_some_and(|floats| floats[component] == Float::Sealed);
        if is_float && !is_sealed { code.like(Kind::Hidden, &[scalar]) } else { scalar }
    }
}
