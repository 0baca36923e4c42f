//! Works a coordinate out for every cell along an axis, and so finds the edge rule that a shader spells by itself.
//!
//! People wrap with `%`, `mod`, `fract`, a mask or a conditional, and clamp in as many ways. No list of patterns would
//! know them all. But a fused shader is made for one size, so each case can simply be tried.

use std::rc::Rc;

use rspirv::spirv::{GlslStd450Op as Glsl, Op};
use rustc_hash::FxHashMap;

use super::facts::{Fact, Grounded, Knowledge, Real};
use crate::cell::Edge;
use crate::compiler::ir::{Inst, Kind};
use crate::compiler::spirv::{Id, Module, Number};

/// A longer chain of instructions is not followed.
const MAX_DEPTH: usize = 64;

/// A scalar for each cell, or one for all. Only a `bool` can be unknown.
type Table = Rc<[Option<Fact>]>;

/// A coordinate that lies a fixed way from the cell's own.
#[derive(Clone, Copy)]
pub(crate) struct Shift {
    pub(crate) offset: i32,
    pub(crate) edge: Edge,
    /// The parameters that this rests on.
    pub(crate) needs: u128,
}

pub(crate) struct Tabulation<'a> {
    pub(crate) module: &'a Module,
    pub(crate) knowledge: &'a Knowledge,
    pub(crate) definitions: &'a FxHashMap<Id, Inst>,
    /// The fact about a value, if there is one.
    pub(crate) facts: &'a dyn Fn(Id) -> Option<Grounded>,
    /// The cell's own coordinate, and the number of cells.
    pub(crate) axis: (Id, u32),
}

/// The tables so far, by value and component, and the parameters that they rest on.
#[derive(Default)]
struct Progress {
    tables: FxHashMap<(Id, usize), Option<Table>>,
    needs: u128,
}

impl Tabulation<'_> {
    /// The shift of up to `limit` that gives the same cells as a read at this coordinate does under `edge`.
    pub(crate) fn as_shift(&self, coordinate: Id, edge: Edge, limit: i32) -> Option<Shift> {
        let (mut progress, size) = (Progress::default(), self.axis.1 as i32);
        let table = self.table((coordinate, 0), &mut progress, 0).filter(|table| table.len() == size as usize)?;
        let cells = table.iter().map(|fact| match *fact {
            Some(Fact::Word(at)) if RULES.contains(&edge) => Some(edge.cell_at(at as i32, size)),
            _ => None,
        });
        let cells: Vec<Option<i32>> = cells.collect::<Option<_>>()?;
        let offsets = (0..=limit).flat_map(|distance| [distance, -distance]);
        let mut shifts = offsets.flat_map(|offset| RULES.map(|edge| Shift { offset, edge, needs: progress.needs }));
        shifts.find(|shift| (0..).zip(&cells).all(|(own, &cell)| shift.edge.cell_at(own + shift.offset, size) == cell))
    }

    fn table(&self, (value, component): (Id, usize), progress: &mut Progress, depth: usize) -> Option<Table> {
        if let Some(table) = progress.tables.get(&(value, component)) {
            return table.clone();
        }
        let table = match (self.facts)(value) {
            _ if value == self.axis.0 => Some((0..self.axis.1).map(|cell| Some(Fact::Word(cell))).collect()),
            Some(Grounded {
                fact: fact @ (Fact::Word(_) | Fact::Real(Real { cell: None, error: 0.0, .. })),
                needs,
            }) => {
                progress.needs |= needs;
                Some([Some(fact)].into())
            }
            _ => (depth < MAX_DEPTH).then(|| self.work_out((value, component), progress, depth + 1)).flatten(),
        };
        progress.tables.insert((value, component), table.clone());
        table
    }

    fn work_out(&self, (value, component): (Id, usize), progress: &mut Progress, depth: usize) -> Option<Table> {
        let (number, ..) = self.module.shape(self.module.type_of(value)).filter(|it| it.0.bytes() == 4 && it.2 == 1)?;
        let parts = self.knowledge.components.get(&value).map(|parts| parts.to_vec());
        if let Some(parts) = parts.or_else(|| self.module.constant_parts(value)) {
            return self.table((parts[component], 0), progress, depth);
        }
        let inst = self.definitions.get(&value).filter(|inst| inst.args.len() <= 3 && !inst.reads_input())?;
        if inst.is(Op::CompositeExtract) {
            return self.table((inst.args[0], inst.literals[0] as usize), progress, depth);
        }
        let of_arg = |&arg: &Id| {
            let is_vector = self.module.length(self.module.type_of(arg)).is_some();
            self.table((arg, if is_vector { component } else { 0 }), progress, depth)
        };
        let args: Vec<Table> = inst.args.iter().map(of_arg).collect::<Option<_>>()?;
        let results = (0..args.iter().map(|arg| arg.len()).max()?).map(|cell| {
            let facts = [0, 1, 2].map(|place| args.get(place).and_then(|arg| arg[cell.min(arg.len() - 1)]));
            let result = self.apply(inst, number, &facts[..args.len()]);
            let is_known = matches!(result, Some(Fact::Word(_) | Fact::Real(_)));
            (is_known || number == Number::Bool).then_some(result)
        });
        results.collect()
    }

    /// Floats are known within the error that any device may make.
    fn apply(&self, inst: &Inst, number: Number, facts: &[Option<Fact>]) -> Option<Fact> {
        use Fact::{Real as R, Word};
        let derive = |kind: Kind, facts: &[Option<Fact>]| self.knowledge.derive(kind, &inst.args, facts);
        let floor = |value: Option<Fact>| derive(Glsl::Floor.into(), &[value]);
        match (inst.kind, facts) {
            (Kind::Hidden, &[same]) => same,
            (Kind::Core(Op::Bitcast), &[same @ Some(Word(_))]) if number != Number::Float => same,
            (Kind::Core(Op::Select), &[Some(Word(is_true)), then, otherwise]) => {
                if is_true != 0 {
                    then
                } else {
                    otherwise
                }
            }
            (Kind::Core(Op::Select), &[None, Some(R(a)), Some(R(b))]) => joined(a, b, [f64::min, f64::max]),
            (Kind::Core(op @ (Op::ConvertFToS | Op::ConvertFToU)), &[Some(R(a))]) => {
                let (_, whole) = a.truncate().filter(|&(_, whole)| op == Op::ConvertFToS || whole >= 0)?;
                Some(Word(whole as u32))
            }
            (Kind::Glsl(Glsl::FMin), &[Some(R(a)), Some(R(b))]) => joined(a, b, [f64::min; 2]),
            (Kind::Glsl(Glsl::FMax), &[Some(R(a)), Some(R(b))]) => joined(a, b, [f64::max; 2]),
            (Kind::Glsl(Glsl::FClamp), &[Some(R(a)), Some(R(low)), Some(R(high))]) if low.offset <= high.offset => {
                let R(raised) = joined(a, low, [f64::max; 2])? else { return None };
                joined(raised, high, [f64::min; 2])
            }
            (Kind::Glsl(Glsl::UMin), &[Some(Word(a)), Some(Word(b))]) => Some(Word(a.min(b))),
            (Kind::Glsl(Glsl::UMax), &[Some(Word(a)), Some(Word(b))]) => Some(Word(a.max(b))),
            (Kind::Glsl(Glsl::Fract), &[value]) => derive(Op::FSub.into(), &[value, floor(value)]),
            (Kind::Core(Op::FMod), &[value, period]) => {
                let times = floor(derive(Op::FDiv.into(), facts));
                derive(Op::FSub.into(), &[value, derive(Op::FMul.into(), &[times, period])])
            }
            // Two floats that lie well apart compare as their middles do.
            (kind, &[Some(R(a)), Some(R(b))])
                if number == Number::Bool && (a.offset - b.offset).abs() > a.error + b.error =>
            {
                derive(kind, &[a, b].map(|real| Some(R(Real { error: 0.0, ..real }))))
            }
            (kind, _) => derive(kind, facts),
        }
    }
}

/// The float whose lower and upper bounds these choose from those of `a` and `b`.
fn joined(a: Real, b: Real, [lower, upper]: [fn(f64, f64) -> f64; 2]) -> Option<Fact> {
    let (low, high) = (lower(a.offset - a.error, b.offset - b.error), upper(a.offset + a.error, b.offset + b.error));
    Some(Fact::Real(Real { error: (high - low) / 2.0, ..Real::constant((low + high) / 2.0)? }))
}

const RULES: [Edge; 5] = [Edge::Clamp, Edge::Wrap, Edge::Zero, Edge::Mirror, Edge::Reflect101];
