//! Finds which cells of each input a cell reads.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::RangeInclusive;

use rspirv::spirv::{GlslStd450Op as Glsl, Op};
use rustc_hash::FxHashMap;

use super::loops::counted_loops;
use crate::compiler::ir::{self, Inst, Kind, Stmt};
use crate::compiler::spirv::{Id, Module};

/// By an input's axis: how far the reads lie from the cell's own coordinate, or `None` if they may lie anywhere.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Footprint(pub(crate) Vec<Option<RangeInclusive<i32>>>);

impl Footprint {
    fn cover(&mut self, other: Self) {
        for (own, other) in self.0.iter_mut().zip(other.0) {
            *own = own.take().zip(other).map(|(a, b)| *a.start().min(b.start())..=*a.end().max(b.end()));
        }
    }
}

impl fmt::Display for Footprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.iter().all(|offsets| *offsets == Some(0..=0)) {
            return f.write_str("the cell itself");
        }
        let axes = ["column", "row", "slice"].into_iter().zip(&self.0).map(|(axis, offsets)| match offsets {
            None => format!("any {axis}"),
            Some(offsets) if offsets.start() == offsets.end() => format!("{axis} {:+}", offsets.start()),
            Some(offsets) => format!("{axis}s {:+} to {:+}", offsets.start(), offsets.end()),
        });
        f.write_str(&axes.collect::<Vec<_>>().join(", "))
    }
}

/// An integer that lies between two literals, or between the cell's coordinate on an axis plus each.
#[derive(Clone, Copy)]
struct Span {
    axis: Option<usize>,
    low: i32,
    high: i32,
}

/// By the index of each input that a simplified tree reads. Edge rules are not applied.
pub(crate) fn footprints(block: &[Stmt], module: &Module) -> BTreeMap<usize, Footprint> {
    let counters = counted_loops(block, module).into_iter().flatten().filter_map(|counted| {
        let (low, high) = counted.values?.into_inner();
        Some((counted.counter, Span { axis: None, low, high }))
    });
    let (mut spans, mut footprints) = (counters.collect::<FxHashMap<Id, Span>>(), BTreeMap::<_, Footprint>::new());
    ir::walk(block, &mut |stmt| {
        let Stmt::Let(id, inst) = stmt else { return };
        let literal = |value: Id| {
            module.constant_bits(value).map(|bits| Span { axis: None, low: bits as i32, high: bits as i32 })
        };
        let args: Vec<Option<Span>> = inst.args.iter().map(|&arg| literal(arg).or(spans.get(&arg).copied())).collect();
        if let Kind::Read { input, .. } = inst.kind {
            let offsets = |axis: usize| args[axis].filter(|span| span.axis == Some(axis)).map(|it| it.low..=it.high);
            let read = Footprint((0..inst.coordinates().len()).map(offsets).collect());
            footprints.entry(input).or_insert(read.clone()).cover(read);
        }
        spans.extend(span_of(inst, &args).map(|span| (*id, span)));
    });
    footprints
}

fn span_of(inst: &Inst, args: &[Option<Span>]) -> Option<Span> {
    let (axis, ends) = match (inst.kind, args) {
        (Kind::Cell(axis), _) => (Some(axis), [0, 0]),
        (Kind::Core(Op::IAdd), &[Some(a), Some(b)]) if a.axis.and(b.axis).is_none() => {
            (a.axis.or(b.axis), [a.low.checked_add(b.low)?, a.high.checked_add(b.high)?])
        }
        (Kind::Core(Op::ISub), &[Some(a), Some(b @ Span { axis: None, .. })]) => {
            (a.axis, [a.low.checked_sub(b.high)?, a.high.checked_sub(b.low)?])
        }
        (Kind::Core(Op::IMul), &[Some(a @ Span { axis: None, .. }), Some(Span { axis: None, low, high })])
            if low == high =>
        {
            (None, [a.low.checked_mul(low)?, a.high.checked_mul(low)?])
        }
        (
            Kind::Glsl(Glsl::SClamp),
            &[value, Some(Span { axis: None, low, .. }), Some(Span { axis: None, high, .. })],
        ) => {
            // A clamp to the far bounds of a coordinate says nothing.
            let ends = value.filter(|span| span.axis.is_none()).map(|span| [span.low, span.high]);
            (None, ends.or((high < Kind::FAR).then_some([low, high]))?.map(|end| end.max(low).min(high)))
        }
        _ => return None,
    };
    Some(Span { axis, low: ends[0].min(ends[1]), high: ends[0].max(ends[1]) })
}
