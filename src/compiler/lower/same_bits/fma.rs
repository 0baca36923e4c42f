//! Fuses each product with the sum or difference that takes it. Of two products, the second is fused.
//!
//! Nothing that the user made `precise` is.

use rspirv::spirv::{GlslStd450Op, Op};
use rustc_hash::FxHashMap;

use crate::compiler::ir::{Block, Code, Emit, Inst, Kind, Stmt, walk};
use crate::compiler::lower::context::Lowering;
use crate::compiler::spirv::Id;
use crate::error::Result;

#[derive(Clone, Copy)]
struct Product {
    factors: [Id; 2],
    is_negated: bool,
}

pub(crate) fn fuse(block: Block, code: &mut Code<'_>, lowering: &Lowering<'_>) -> Result<()> {
    let products = products(if lowering.target.has_fma() { &block } else { &[] });
    code.rewrite(block, &mut |code, sum| {
        let is_sum = (sum.is(Op::FAdd) || sum.is(Op::FSub)) && !sum.precise && sum.args[0] != sum.args[1];
        let Some(side) = [1, 0].into_iter().find(|&side| is_sum && products.contains_key(&sum.args[side])) else {
            return Ok(None);
        };
        let Product { factors: [factor, other], is_negated } = products[&sum.args[side]];
        let is_subtracted = |side: usize| sum.is(Op::FSub) && side == 1;
        let signed = [(factor, is_negated != is_subtracted(side)), (sum.args[1 - side], is_subtracted(1 - side))];
        let [factor, addend] =
            signed.map(|(value, negate)| if negate { code.like(Op::FNegate, &[value]) } else { value });
        *sum = Inst::new(GlslStd450Op::Fma, sum.ty, &[factor, other, addend]);
        Ok(None)
    })
}

fn products(block: &[Stmt]) -> FxHashMap<Id, Product> {
    let mut products = FxHashMap::<Id, Product>::default();
    walk(block, &mut |stmt| {
        let Stmt::Let(id, Inst { kind: Kind::Core(op), args, precise: false, .. }) = stmt else { return };
        let product = match op {
            Op::FMul => Some(Product { factors: [args[0], args[1]], is_negated: false }),
            Op::CopyObject => products.get(&args[0]).copied(),
            Op::FNegate => {
                products.get(&args[0]).map(|&product| Product { is_negated: !product.is_negated, ..product })
            }
            _ => None,
        };
        products.extend(product.map(|product| (*id, product)));
    });
    products
}
