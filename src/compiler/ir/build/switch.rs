//! A switch becomes a flat run of `If`s, each on a slot that says whether its case is entered.

use rspirv::dr::Operand;
use rspirv::spirv::Op;
use rustc_hash::FxHashMap;

use super::blocks::{Exit, Inliner};
use super::jumps::Node;
use crate::compiler::ir::{Code, Emit, Slot, Stmt};
use crate::compiler::spirv::{Id, Number, id_of};
use crate::error::Result;

impl Inliner<'_> {
    pub(super) fn switch(&mut self, at: Id, operands: &[Operand], merge: Id, out: &mut Vec<Node>) -> Result<()> {
        let (selector, default) = (self.defined(id_of(&operands[0])), id_of(&operands[1]));
        let mut code = Code::new(self.module);
        let never = code.module.bool(false);
        let (mut cases, mut any) = (Vec::<(Id, Id)>::new(), never);
        for pair in operands[2..].chunks(2) {
            let value = code.module.intern(Op::Constant, Some(code.module.type_of(selector)), vec![pair[0].clone()]);
            let hit = code.scalar(Op::IEqual, Number::Bool, &[selector, value]);
            any = code.like(Op::LogicalOr, &[any, hit]);
            cases.push((id_of(&pair[1]), hit));
        }
        cases.push((default, code.like(Op::LogicalNot, &[any])));
        let (mut targets, mut hits) = (Vec::new(), FxHashMap::default());
        for (target, hit) in cases {
            let earlier = hits.get(&target).copied();
            targets.extend(earlier.is_none().then_some(target));
            hits.insert(target, earlier.map_or(hit, |earlier| code.like(Op::LogicalOr, &[earlier, hit])));
        }
        let entered: FxHashMap<Id, Slot> = targets.iter().map(|target| (*target, code.slot(hits[target]))).collect();
        out.extend(code.block.into_iter().map(Node::Plain));

        // A target that is not a case of its own, such as the merge block, keeps the meaning that it has.
        let scope = self.module.fresh_id();
        let own: Vec<Id> = targets.iter().copied().filter(|t| *t != merge && !self.exits.contains_key(t)).collect();
        self.exits.extend(own.iter().map(|target| (*target, Exit::Fall(entered[target], scope))));
        let mut bodies = Vec::new();
        for &target in &targets {
            let mut sets = Vec::new();
            self.set_phis(at, target, &mut sets);
            out.push(Node::If(hits[&target], sets, Vec::new()));
            let body = self.with_exit(merge, Exit::Leave(scope), |inliner| match inliner.exits[&target] {
                Exit::Fall(slot, _) if slot == entered[&target] => inliner.region_from(target),
                _ => inliner
                    .region(|inliner, out| inliner.enter(target, out).map_or(Ok(()), |at| inliner.follow(at, out))),
            })?;
            bodies.push((entered[&target], body));
        }
        own.iter().for_each(|target| _ = self.exits.remove(target));
        for (slot, body) in in_fall_through_order(bodies) {
            let is_entered = self.module.fresh_value(self.module.type_of(slot));
            out.push(Node::Plain(Stmt::Get(is_entered, slot)));
            out.push(Node::Scope(scope, vec![Node::If(is_entered, body, Vec::new())]));
        }
        Ok(())
    }
}

/// Orders cases so that each comes before the one that it falls into.
fn in_fall_through_order(cases: Vec<(Slot, Vec<Node>)>) -> Vec<(Slot, Vec<Node>)> {
    let places: FxHashMap<Slot, usize> = cases.iter().enumerate().map(|(place, case)| (case.0, place)).collect();
    let falls_into: Vec<Option<usize>> =
        cases.iter().map(|(_, body)| Node::find_set(body, &mut |slot| places.get(&slot).copied())).collect();
    let mut is_head = vec![true; cases.len()];
    falls_into.iter().flatten().for_each(|&place| is_head[place] = false);
    let mut cases: Vec<_> = cases.into_iter().map(Some).collect();
    let heads = (0..cases.len()).filter(|&place| is_head[place]);
    let order = heads.flat_map(|head| std::iter::successors(Some(head), |&place| falls_into[place]));
    order.filter_map(|place| cases[place].take()).collect()
}
