//! Writes one instruction: once however many cells ask for it, and in the one spelling that its facts allow.

mod coordinates;
mod loads;
mod near;
mod vectors;

use rspirv::spirv::Op;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub(super) use self::near::Resolver;
use crate::compiler::analysis::facts::{Fact, Grounded, Knowledge, Real};
use crate::compiler::interface::Interface;
use crate::compiler::ir::{Block, Emit, Inst, Kind, Stmt, Tables, Written};
use crate::compiler::spirv::{Id, Module, Number, Type};
use crate::compiler::target::Known;

/// What is known before any code has run.
#[derive(Clone, Copy)]
pub(crate) struct Givens<'a> {
    pub(crate) interface: &'a Interface,
    pub(crate) tables: &'a Tables,
    pub(crate) known: &'a Known,
}

pub(super) struct Values<'a> {
    pub(super) module: &'a mut Module,
    pub(super) givens: Givens<'a>,
    pub(super) out: Block,
    pub(super) written: Written,
    pub(super) knowledge: Knowledge,
    /// Whether a read can take over the user's own clamp to the array at no cost.
    clamps_freely: bool,
    /// Whether a later walk follows, which may know more about the coordinates.
    pub(super) is_preliminary: bool,
    /// It is there for a step of a fused launch.
    pub(super) resolver: Option<Resolver>,
    /// The first parameter word of each uniform variable.
    offsets: FxHashMap<Id, u32>,
    buffers_change: bool,
    /// The components of the longest coordinates.
    axes: u32,
}

impl Emit for Values<'_> {
    fn module(&mut self) -> &mut Module {
        self.module
    }

    fn push(&mut self, inst: Inst) -> Id {
        match inst.kind {
            Kind::CellOf { repeats } => self.cell_of(inst.args[0], repeats),
            Kind::Parameter(parameter) => {
                let value = self.write(inst);
                let known = self.fact_of_word(value, self.givens.interface.word_of(parameter) as u32);
                self.noting(value, known)
            }
            Kind::Hidden => {
                let (known, value) = (self.fact(inst.args[0]), self.write(inst));
                self.noting(value, known)
            }
            Kind::Texel { input, axes } => self.texel(input, axes, &inst),
            Kind::Read { input, edge, .. } if let Some(reach) = self.reach(input, edge, &inst.args) => {
                self.write(Inst::new(Kind::Near { input, reach }, inst.ty, &[]))
            }
            Kind::Core(Op::CopyObject) => inst.args[0],
            Kind::Core(Op::Load) => self.load_known(inst),
            _ if inst.is_access_chain() => self.access_chain(inst),
            Kind::Core(Op::Select) if inst.args[1] == inst.args[2] => inst.args[1],
            Kind::Core(Op::Select) if inst.args[2] == inst.args[0] => self.like(Op::LogicalAnd, &inst.args[..2]),
            Kind::Core(Op::Select) if let Some(is_true) = self.decide(inst.args[0]) => {
                inst.args[if is_true { 1 } else { 2 }]
            }
            _ => match self.module.describe(inst.ty) {
                _ if let Some(part) = self.known_part(&inst) => part,
                Type::Vector { element, length } => self.vector_operation(inst, element, length),
                Type::Scalar(number) if number.bytes() == 4 => self.scalar_operation(inst, number),
                _ => self.write(inst),
            },
        }
    }
}

impl<'a> Values<'a> {
    pub(super) fn new(module: &'a mut Module, givens: Givens<'a>, clamps_freely: bool) -> Self {
        Self {
            module,
            givens,
            out: Block::new(),
            written: Written::default(),
            knowledge: Knowledge::default(),
            clamps_freely,
            is_preliminary: false,
            resolver: None,
            offsets: givens.interface.constant_variables().collect(),
            buffers_change: givens.interface.has_side_effects(),
            axes: 2 + u32::from(givens.interface.reads_a_volume()),
        }
    }

    /// Appends the instruction as it is, unless its value is in scope already.
    pub(super) fn write(&mut self, mut inst: Inst) -> Id {
        // llvmpipe takes `x - x` for zero, which it is not for an infinity. One variant may show it where another does not.
        if inst.is(Op::FSub) && inst.args[0] == inst.args[1] {
            inst.args[1] = self.hide_each(inst.args[1]);
        }
        let is_repeatable = inst.is_repeatable(self.module) || (inst.is(Op::Load) && self.holds_still(inst.args[0]));
        if let Some(value) = self.written.get(&inst).filter(|_| is_repeatable) {
            return value;
        }
        let value = if inst.ty == 0 { 0 } else { self.module.fresh_value(inst.ty) };
        if is_repeatable {
            self.written.insert(inst.clone(), value);
        }
        if let Some(resolver) = &mut self.resolver {
            resolver.definitions.insert(value, inst.clone());
        }
        self.out.push(Stmt::Let(value, inst));
        value
    }

    fn noting(&mut self, value: Id, known: Option<Grounded>) -> Id {
        known.into_iter().for_each(|known| self.knowledge.learn(value, known));
        value
    }

    fn fact(&self, value: Id) -> Option<Grounded> {
        if let Some(known) = self.knowledge.facts.get(&value) {
            return Some(*known);
        }
        self.module.global(value)?;
        let parameter = self.offsets.get(&value).map(|&word| Fact::Parameter(word));
        let table = self.givens.tables.get(&value).map(|&constant| Fact::Constant(constant));
        let fact = parameter.or(table).or_else(|| self.fact_of_bits(value, self.module.constant_bits(value)?))?;
        Some(Grounded { fact, needs: 0 })
    }

    fn fact_of_bits(&self, value: Id, bits: u32) -> Option<Fact> {
        match self.module.shape(self.module.type_of(value))?.0 {
            Number::Float => Real::constant(f32::from_bits(bits).into()).map(Fact::Real),
            Number::Bool => Some(Fact::Word((bits != 0).into())),
            Number::Int | Number::Uint => Some(Fact::Word(bits)),
            Number::Wide { .. } => None,
        }
    }

    /// The value of a condition, if it is known. The code then rests on whatever that knowledge does.
    pub(super) fn decide(&mut self, condition: Id) -> Option<bool> {
        let Grounded { fact: Fact::Word(word), needs } = self.fact(condition)? else { return None };
        self.knowledge.assumed |= needs;
        Some(word != 0)
    }

    fn scalar_operation(&mut self, inst: Inst, number: Number) -> Id {
        let known: SmallVec<[Option<Grounded>; 4]> = inst.args.iter().map(|&arg| self.fact(arg)).collect();
        let needs = known.iter().flatten().fold(0, |needs, known| needs | known.needs);
        let facts: SmallVec<[Option<Fact>; 4]> = known.iter().map(|known| known.map(|known| known.fact)).collect();
        let sum = match inst.kind {
            Kind::Core(op) if matches!(number, Number::Int | Number::Uint) => self.derive_sum(op, &inst.args),
            _ => None,
        };
        let fact = match sum {
            Some((None, offset)) => Some(Fact::Word(offset as u32)),
            Some((Some(symbol), offset)) => Some(Fact::Sum { symbol, offset }),
            None if inst.args.iter().any(|&arg| self.is_wide(arg)) => None,
            None => self.knowledge.derive(inst.kind, &inst.args, &facts),
        };
        // A spelling is not worth a new assumption. A read that needs one makes it.
        let may_respell = needs & !self.knowledge.assumed == 0;
        let value = match fact {
            Some(Fact::Word(word)) if needs == 0 && number != Number::Float => {
                return self.module.constant(number, word);
            }
            Some(Fact::Sum { symbol, offset }) if may_respell && number == Number::Int => {
                return self.sum(Some(symbol), offset);
            }
            Some(Fact::Real(real @ Real { cell: Some(cell), scale: 1.0, error: 0.0, .. }))
                if may_respell && (inst.is(Op::FAdd) || inst.is(Op::FSub)) =>
            {
                let (whole, fraction) = (real.offset.floor(), real.offset - real.offset.floor());
                let (int, fraction) = (self.sum(Some(cell), whole as i32), self.module.float(fraction as f32));
                let float = self.write(Inst::new(Op::ConvertSToF, inst.ty, &[int]));
                let value = self.write(Inst::new(Op::FAdd, inst.ty, &[float, fraction]));
                self.knowledge.learn(value, Grounded { fact: Fact::Real(real), needs: 0 });
                return value;
            }
            _ => self.write(inst),
        };
        if let Some(fact) = fact {
            self.knowledge.learn(value, Grounded { fact, needs });
        }
        value
    }

    fn is_wide(&self, value: Id) -> bool {
        self.module.shape(self.module.type_of(value)).is_some_and(|shape| shape.0.bytes() != 4)
    }

    fn fact_of_word(&mut self, value: Id, word: u32) -> Option<Grounded> {
        let bits = (*self.givens.known.words.get(word as usize)?)?;
        Some(Grounded { fact: self.fact_of_bits(value, bits)?, needs: self.knowledge.need(word, bits)? })
    }
}
