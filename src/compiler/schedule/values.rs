//! Writes one instruction: once however many cells ask for it, and in the one spelling that its facts allow.

use rspirv::dr::Operand;
use rspirv::spirv::{GlslStd450Op as Glsl, Op};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::cell::Edge;
use crate::compiler::analysis::Shift;
use crate::compiler::analysis::facts::{Fact, Grounded, Knowledge, Real};
use crate::compiler::interface::Interface;
use crate::compiler::ir::{Block, Emit, Inst, Kind, Stmt, Tables, Written, is_in_buffer};
use crate::compiler::spirv::{Id, Module, Number, Type};
use crate::compiler::target::Known;
use crate::extent::Extent;

type Components = SmallVec<[Id; 4]>;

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
    pub(super) clamps_freely: bool,
    /// Whether a later walk follows, which may know more about the coordinates.
    pub(super) is_preliminary: bool,
    /// The size of the arrays whose reads may become `Near`.
    pub(super) destination: Option<Extent>,
    /// While there is one: the instruction behind each value, and what tabulating each coordinate has shown.
    pub(super) definitions: FxHashMap<Id, Inst>,
    pub(super) tabulated: FxHashMap<(Id, usize, Edge), Option<Shift>>,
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
        let (offsets, buffers_change) =
            (givens.interface.constant_variables().collect(), givens.interface.has_side_effects());
        let (out, written, knowledge, definitions, tabulated) = Default::default();
        Self {
            module,
            givens,
            out,
            written,
            knowledge,
            clamps_freely,
            is_preliminary: false,
            destination: None,
            definitions,
            tabulated,
            offsets,
            buffers_change,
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
        self.definitions.extend(self.destination.map(|_| (value, inst.clone())));
        self.out.push(Stmt::Let(value, inst));
        value
    }

    fn noting(&mut self, value: Id, known: Option<Grounded>) -> Id {
        known.into_iter().for_each(|known| self.knowledge.learn(value, known));
        value
    }

    fn hide_each(&mut self, value: Id) -> Id {
        let parts: Components =
            self.components(value).into_iter().map(|part| self.like(Kind::Hidden, &[part])).collect();
        self.vector(&parts)
    }

    /// Whether this kernel leaves alone what a pointer points to.
    fn holds_still(&self, pointer: Id) -> bool {
        if is_in_buffer(self.module, pointer) { !self.buffers_change } else { self.is_in_table(pointer) }
    }

    fn is_in_table(&self, pointer: Id) -> bool {
        self.givens.tables.contains_key(&pointer) || self.knowledge.table_pointers.contains(&pointer)
    }

    pub(super) fn fact(&self, value: Id) -> Option<Grounded> {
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

    /// The part that a `CompositeExtract` takes, if its composite was built from known parts.
    fn known_part(&mut self, inst: &Inst) -> Option<Id> {
        let (&composite, indices) =
            inst.args.first().filter(|_| inst.is(Op::CompositeExtract)).zip(Some(&inst.literals))?;
        match self.knowledge.components.get(&composite) {
            Some(components) => components.get(indices[0] as usize).copied(),
            None => indices.iter().try_fold(composite, |constant, &index| self.constant_part(constant, index)),
        }
    }

    fn constant_part(&mut self, constant: Id, index: u32) -> Option<Id> {
        let global = self.module.global(constant)?;
        match global.class.opcode {
            Op::ConstantComposite => global.operands.get(index as usize)?.id_ref_any(),
            Op::ConstantNull => Some(self.module.zero(self.module.part_type(self.module.type_of(constant), index))),
            _ => None,
        }
    }

    fn components(&mut self, value: Id) -> Components {
        match self.module.describe(self.module.type_of(value)) {
            Type::Vector { length, .. } => (0..length).map(|index| self.extract(value, index)).collect(),
            _ => [value].into_iter().collect(),
        }
    }

    /// Keeps track of a vector's components. One that may be coordinates is worked on as scalars.
    fn vector_operation(&mut self, inst: Inst, element: Id, length: u32) -> Id {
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

    fn access_chain(&mut self, inst: Inst) -> Id {
        let (mut known, (_, mut ty)) = (self.fact(inst.args[0]), self.module.pointee(inst.args[0]));
        for &index in &inst.args[1..] {
            let (Some(base), Some(Grounded { fact: Fact::Word(index), needs })) = (known.take(), self.fact(index))
            else {
                break;
            };
            let fact = match base.fact {
                Fact::Parameter(word) => Some(Fact::Parameter(word.wrapping_add(self.module.part_offset(ty, index)))),
                Fact::Constant(constant) => self.constant_part(constant, index).map(Fact::Constant),
                _ => None,
            };
            (known, ty) =
                (fact.map(|fact| Grounded { fact, needs: base.needs | needs }), self.module.part_type(ty, index));
        }
        let is_in_table = self.is_in_table(inst.args[0]);
        let pointer = self.write(inst);
        self.knowledge.table_pointers.extend(is_in_table.then_some(pointer));
        self.noting(pointer, known)
    }

    /// A load, with whatever is known about the scalar or vector that it gives.
    fn load_known(&mut self, inst: Inst) -> Id {
        let (source, shape) = (self.fact(inst.args[0]), self.module.shape(inst.ty));
        if let Some(Grounded { fact: Fact::Constant(constant), needs: 0 }) = source {
            return constant;
        }
        let value = self.write(inst);
        let (Some(source), Some((_, rows, 1))) = (source, shape) else { return value };
        let components = self.components(value);
        for (index, &component) in (0..).zip(&components) {
            let known = match source.fact {
                Fact::Parameter(first) => self.fact_of_word(component, first.wrapping_add(index)),
                Fact::Constant(constant) if rows == 1 => self.fact(constant),
                Fact::Constant(constant) => self.constant_part(constant, index).and_then(|part| self.fact(part)),
                _ => None,
            };
            if let Some(Grounded { fact, needs }) = known {
                self.knowledge.learn(component, Grounded { fact, needs: needs | source.needs });
            }
        }
        if rows > 1 {
            self.knowledge.components.insert(value, components);
        }
        value
    }

    fn fact_of_word(&mut self, value: Id, word: u32) -> Option<Grounded> {
        let bits = (*self.givens.known.words.get(word as usize)?)?;
        Some(Grounded { fact: self.fact_of_bits(value, bits)?, needs: self.knowledge.need(word, bits)? })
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
