//! Spells out the fused multiply-adds that the driver would form anyway.
//!
//! In `a * b + c * d` NVIDIA's compiler fuses one product or the other, by what else uses them. That differs when cells
//! share a product, and the variants would then differ in their last bit. Nothing that is `precise` is fused.

use rspirv::spirv::{GlslStd450Op, Op};

use super::Walk;
use crate::compiler::spirv::{Id, Number};
use crate::compiler::tree::Inst;

impl Walk<'_> {
    pub(super) fn note_product(&mut self, value: Id, inst: &Inst) {
        let is_product =
            self.plan.target.fuses && (inst.is(Op::FMul) || inst.is(Op::VectorTimesScalar)) && !inst.precise;
        if is_product && matches!(self.module.shape(inst.ty), Some((Number::Float, _, 1))) {
            self.products.insert(value, [inst.args[0], inst.args[1]]);
        }
    }

    /// A sum or difference with a product in it, as one `fma`. Of two products, the second is taken.
    pub(super) fn fused(&mut self, inst: &Inst) -> Option<Inst> {
        let is_sum = (inst.is(Op::FAdd) || inst.is(Op::FSub)) && !inst.precise && inst.args[0] != inst.args[1];
        let side = [1, 0].into_iter().find(|&side| is_sum && self.products.contains_key(&inst.args[side]))?;
        let [factor, other] = self.products[&inst.args[side]];
        let mut args = [factor, other, inst.args[1 - side]];
        if let Some(length) = self.module.length(inst.ty).filter(|_| self.module.type_of(other) != inst.ty) {
            args[1] = self.write(Inst::new(Op::CompositeConstruct, inst.ty, &vec![other; length as usize]));
        }
        if inst.is(Op::FSub) {
            let subtracted = if side == 1 { 0 } else { 2 };
            args[subtracted] = self.write(Inst::new(Op::FNegate, inst.ty, &[args[subtracted]]));
        }
        Some(Inst::new(GlslStd450Op::Fma, inst.ty, &args))
    }
}
