//! Keeps large arrays and structs in memory, and copies them with loops.
//!
//! Given one as a value, a driver writes a load and a store for each element, and takes minutes to compile them.

use rspirv::spirv::{GlslStd450Op as Glsl, Op, StorageClass};
use rustc_hash::{FxHashMap, FxHashSet};

use super::tables;
use crate::compiler::ir::{Block, Code, Emit, Inst, Kind, Parameter, Stmt, Tables, walk};
use crate::compiler::spirv::{Id, Module, Number, Type};
use crate::error::{Result, bail};

/// The most scalars in a value. Every output fits in it.
pub(super) const MAX_VALUE_WORDS: u32 = 128;
/// llvmpipe counts a cell's loop turns, so each turn copies about this much.
const WORDS_PER_TURN: u32 = 16;

fn is_large(module: &Module, value: Id) -> bool {
    value != 0 && module.scalar_count(module.type_of(value)) > MAX_VALUE_WORDS
}

pub(super) fn keep_in_memory(block: Block, module: &mut Module, tables: &mut Tables) -> Result<Block> {
    let outlasting = outlasting_a_write(&block, module);
    let mut homes = Homes { pointers: FxHashMap::default(), declarations: Block::new(), outlasting, tables };
    let mut code = Code::new(module);
    code.replace(block, &mut |code, stmt| homes.statement(code, stmt))?;
    homes.declarations.extend(code.block);
    Ok(homes.declarations)
}

/// The large values that are still needed after something was written. Any other can stay where it was read from.
fn outlasting_a_write(block: &[Stmt], module: &Module) -> FxHashSet<Id> {
    // For each large value, the one that it is a part of, and the number of writes before that was read.
    let (mut origins, mut writes) = (FxHashMap::<Id, (Id, usize)>::default(), 0);
    let mut outlasting = FxHashSet::default();
    walk(block, &mut |stmt| {
        let (defined, used, may_write): (_, &[Id], _) = match stmt {
            Stmt::Let(id, inst) => (*id, &inst.args, inst.has_effect()),
            Stmt::Get(id, _) => (*id, &[], false),
            Stmt::Set(_, value) => (0, std::slice::from_ref(value), is_large(module, *value)),
            // A write at the end of a loop comes before its next turn.
            other => (0, &[], matches!(other, Stmt::Loop(_))),
        };
        let used = || used.iter().filter_map(|arg| origins.get(arg).copied());
        outlasting.extend(used().filter(|origin| origin.1 != writes).map(|origin| origin.0));
        if is_large(module, defined) {
            origins.insert(defined, used().next().unwrap_or((defined, writes)));
        }
        writes += usize::from(may_write);
    });
    outlasting
}

struct Homes<'t> {
    /// Where each large value or slot is.
    pointers: FxHashMap<Id, Id>,
    declarations: Block,
    outlasting: FxHashSet<Id>,
    tables: &'t mut Tables,
}

impl Homes<'_> {
    fn statement(&mut self, code: &mut Code<'_>, stmt: Stmt) -> Result<()> {
        match stmt {
            Stmt::Get(id, slot) if is_large(code.module, id) => {
                let source = self.home(code, slot);
                self.read(code, id, source);
            }
            Stmt::Set(slot, value) if is_large(code.module, value) => {
                let home = self.home(code, slot);
                self.store(code, home, value);
            }
            Stmt::Let(id, inst) if inst.args.iter().chain([&id]).any(|&value| is_large(code.module, value)) => {
                self.instruction(code, id, &inst)?;
            }
            Stmt::Let(id, inst) if inst.is(Op::CopyLogical) => {
                let value = converted(code, inst.args[0], inst.ty);
                code.alias(id, value);
            }
            other => code.block.push(other),
        }
        Ok(())
    }

    fn instruction(&mut self, code: &mut Code<'_>, id: Id, inst: &Inst) -> Result<()> {
        let (Kind::Core(op), args) = (inst.kind, &inst.args) else { unreachable!("functions take small values") };
        match op {
            Op::Load => self.read(code, id, args[0]),
            Op::Store => self.store(code, args[0], args[1]),
            Op::CopyObject | Op::CopyLogical | Op::CompositeExtract => {
                let whole = self.home(code, args[0]);
                let part = inst.literals.iter().fold(whole, |whole, &index| code.member(whole, index));
                if is_large(code.module, id) {
                    self.pointers.insert(id, part);
                } else {
                    let value = load_as(code, part, inst.ty);
                    code.alias(id, value);
                }
            }
            Op::CompositeConstruct => {
                let home = self.home(code, id);
                for (index, &value) in (0..).zip(args) {
                    let part = code.member(home, index);
                    self.store(code, part, value);
                }
            }
            Op::CompositeInsert => {
                let home = self.home(code, id);
                self.store(code, home, args[1]);
                let part = inst.literals.iter().fold(home, |whole, &index| code.member(whole, index));
                self.store(code, part, args[0]);
            }
            Op::Select => {
                let home = self.home(code, id);
                let [then, otherwise] = [1, 2].map(|arm| code.nested(|code| self.store(code, home, args[arm])));
                code.block.push(Stmt::If(args[0], then, otherwise));
            }
            other => bail!(Unsupported, "Op{other:?} cannot be used on a large array"),
        }
        Ok(())
    }

    /// The pointer to a large value or slot. One that has none yet gets a variable.
    fn home(&mut self, code: &mut Code<'_>, value: Id) -> Id {
        *self.pointers.entry(value).or_insert_with(|| {
            if code.module.is_constant(value) {
                return tables::declare(value, code.module, self.tables);
            }
            let ty = code.module.pointer_type(StorageClass::Function, code.module.type_of(value));
            let variable = code.module.fresh_value(ty);
            self.declarations.push(Stmt::Let(variable, Inst::variable(ty)));
            variable
        })
    }

    fn read(&mut self, code: &mut Code<'_>, value: Id, source: Id) {
        if self.outlasting.contains(&value) {
            let home = self.home(code, value);
            copy(code, home, Some(source));
        } else {
            self.pointers.insert(value, source);
        }
    }

    fn store(&mut self, code: &mut Code<'_>, pointer: Id, value: Id) {
        if !is_large(code.module, value) {
            code.op(Op::Store, 0, &[pointer, value]);
            return;
        }
        let is_zero = code.module.global(value).is_some_and(|constant| constant.class.opcode == Op::ConstantNull);
        let source = (!is_zero).then(|| self.home(code, value));
        copy(code, pointer, source);
    }
}

fn load_as(code: &mut Code<'_>, pointer: Id, ty: Id) -> Id {
    let value = code.load(pointer);
    converted(code, value, ty)
}

/// A small value, as a type that differs from its own only in its layout. A buffer holds a `bool` as a `uint`,
/// and a twin holds a `float` so, and a `double` as two.
pub(super) fn converted(code: &mut Code<'_>, value: Id, ty: Id) -> Id {
    let own = code.module.type_of(value);
    let length = match code.module.describe(ty) {
        _ if own == ty => return value,
        Type::Scalar(Number::Bool) => {
            let zero = code.module.zero(own);
            return code.op(Op::INotEqual, ty, &[value, zero]);
        }
        Type::Scalar(Number::DOUBLE) => return code.op(Glsl::PackDouble2x32, ty, &[value]),
        _ if code.module.describe(own) == Type::Scalar(Number::DOUBLE) => {
            return code.op(Glsl::UnpackDouble2x32, ty, &[value]);
        }
        Type::Scalar(_) if code.module.describe(own) != Type::Scalar(Number::Bool) => {
            return code.op(Op::Bitcast, ty, &[value]);
        }
        Type::Scalar(number) => {
            let [one, zero] = [1, 0].map(|bits| code.module.constant(number, bits));
            return code.select(value, one, zero);
        }
        Type::Struct(members) => members.len() as u32,
        _ => code.module.length(ty).expect("it has parts"),
    };
    let convert = |index| {
        let (part, ty) = (code.extract(value, index), code.module.part_type(ty, index));
        converted(code, part, ty)
    };
    let parts: Vec<Id> = (0..length).map(convert).collect();
    code.op(Op::CompositeConstruct, ty, &parts)
}

/// Copies what `source` points to, or else zeros.
pub(super) fn copy(code: &mut Code<'_>, target: Id, source: Option<Id>) {
    let (_, ty) = code.module.pointee(target);
    let part = |code: &mut Code<'_>, index: Id| {
        let (target, source) = (code.part(target, index), source.map(|source| code.part(source, index)));
        copy(code, target, source);
    };
    let fixed = match code.module.describe(ty) {
        _ if code.module.scalar_count(ty) <= MAX_VALUE_WORDS => {
            let value = source.map(|source| load_as(code, source, ty)).unwrap_or_else(|| code.module.zero(ty));
            code.op(Op::Store, 0, &[target, value]);
            return;
        }
        Type::Array { element, length: Some(length) } => {
            let per_turn = (WORDS_PER_TURN / code.module.scalar_count(element)).max(1);
            let looped = length - length % per_turn;
            count_up(code, per_turn, looped, |code, first| {
                for offset in 0..per_turn {
                    let index = code.with_int(Op::IAdd, first, offset as i32);
                    part(code, index);
                }
            });
            looped..length
        }
        Type::Struct(members) => 0..members.len() as u32,
        other => unreachable!("{other:?} is not large"),
    };
    for index in fixed {
        let index = code.module.int(index as i32);
        part(code, index);
    }
}

/// A loop that no compiler can unroll. `end` is above zero.
fn count_up(code: &mut Code<'_>, step: u32, end: u32, write: impl FnOnce(&mut Code<'_>, Id)) {
    let zero = code.parameter(Parameter::Zero);
    let counter = code.slot(zero);
    code.repeat_until(|code| {
        let first = code.get(counter);
        write(code, first);
        let next = code.with_int(Op::IAdd, first, step as i32);
        code.set(counter, next);
        code.compare(Op::SGreaterThanEqual, next, end as i32)
    });
}
