//! Sees to it that a float is either a literal in every variant, or hidden from the driver in every variant.
//!
//! A driver folds constants with other functions and other rules than it runs with. Whether it sees a constant in a
//! slot, a `?:` or an array depends on what was unrolled or decided, so a literal is hidden before it enters one.
//! Integers are exact, and are hidden only where they become floats or where some of their values are undefined.

use rspirv::spirv::{GlslStd450Op as Glsl, Op};
use rustc_hash::FxHashMap;

use super::{holds_floats, is_constant_where, map_floats, map_parts};
use crate::compiler::ir::{Block, Code, Definitions, Effect, Emit, Inst, Kind, Stmt, is_local};
use crate::compiler::lower::context::Lowering;
use crate::compiler::spirv::{Id, Module, Type};
use crate::error::Result;

/// A bit for each component of a vector that a driver may know. Any other type has all or none.
type Visible = u8;
const ALL: Visible = 0xf;

pub(crate) fn hide(block: Block, code: &mut Code<'_>, lowering: &Lowering<'_>) -> Result<()> {
    let references = Definitions::of_references(&block, code.module);
    let mut literals = Literals(FxHashMap::default());
    code.replace(block, &mut |code, stmt| {
        match stmt {
            Stmt::Set(slot, value) => {
                let value = literals.hidden(code, value);
                code.set(slot, value);
            }
            Stmt::Let(id, mut inst) => {
                literals.hide_arguments(code, &mut inst);
                let visible = literals.of_result(code.module, &inst);
                let may_come_to_light = match inst.kind {
                    Kind::Core(Op::ConvertSToF | Op::ConvertUToF | Op::Bitcast) => visible != ALL,
                    Kind::Core(Op::Load) => lowering.body.tables.contains_key(&references.trace(inst.args[0]).0),
                    _ => false,
                };
                if may_come_to_light {
                    let value = code.push(inst);
                    let value = map_floats(code, value, hide_all);
                    code.alias(id, value);
                } else {
                    literals.0.insert(id, visible);
                    code.block.push(Stmt::Let(id, inst));
                }
            }
            other => code.block.push(other),
        }
        Ok(())
    })
}

/// Hides a scalar or vector.
fn hide_all(code: &mut Code<'_>, value: Id) -> Id {
    map_parts(code, value, |code, _, part| hide_all(code, part)).unwrap_or_else(|| code.like(Kind::Hidden, &[value]))
}

fn vector_length(module: &Module, ty: Id) -> Option<u32> {
    if let Type::Vector { length, .. } = module.describe(ty) { Some(length) } else { None }
}

struct Literals(FxHashMap<Id, Visible>);

impl Literals {
    fn visible(&self, module: &Module, value: Id) -> Visible {
        if module.is_constant(value) { ALL } else { self.0.get(&value).copied().unwrap_or(0) }
    }

    fn of_result(&self, module: &Module, inst: &Inst) -> Visible {
        let mut args = inst.args.iter().map(|&arg| self.visible(module, arg));
        let all_if = |is_visible: bool| if is_visible { ALL } else { 0 };
        let length_of = |value: Id| vector_length(module, module.type_of(value));
        match (inst.kind, vector_length(module, inst.ty)) {
            _ if inst.args.is_empty() || inst.effect() != Effect::None || inst.reads_input() => 0,
            (Kind::Hidden, _) => 0,
            (Kind::Core(Op::CompositeExtract), _) if length_of(inst.args[0]).is_some() => {
                all_if(args.any(|whole| whole >> inst.literals[0] & 1 == 1))
            }
            (Kind::Core(Op::CompositeConstruct), Some(length)) if length as usize == inst.args.len() => {
                let visible = args.rev().fold(0, |visible, part| visible << 1 | part & 1);
                if visible == ALL >> (4 - length) { ALL } else { visible }
            }
            (Kind::Core(Op::CompositeConstruct | Op::CompositeInsert), _) => all_if(args.any(|part| part != 0)),
            (_, length) if inst.args.iter().all(|&arg| length_of(arg) == length) => args.fold(ALL, |a, b| a & b),
            _ => all_if(args.all(|arg| arg != 0)),
        }
    }

    /// `value`, with its literal floats hidden.
    fn hidden(&self, code: &mut Code<'_>, value: Id) -> Id {
        match self.visible(code.module, value) {
            0 => value,
            ALL => map_floats(code, value, hide_all),
            visible => {
                let hide = |code: &mut Code<'_>, index: u32, part: Id| {
                    if visible >> index & 1 == 1 { map_floats(code, part, hide_all) } else { part }
                };
                map_parts(code, value, hide).expect("it is a vector")
            }
        }
    }

    fn hide_arguments(&self, code: &mut Code<'_>, inst: &mut Inst) {
        use Op::*;
        let is_nonzero = |module: &Module, value: Id| is_constant_where(module, value, &|bits| bits << 1 != 0);
        match inst.kind {
            Kind::Core(Store) if !is_local(code.module, inst.args[0]) => {}
            Kind::Core(Store | Select | VectorExtractDynamic | VectorInsertDynamic) => {
                inst.args.iter_mut().for_each(|arg| *arg = self.hidden(code, *arg));
            }
            // llvmpipe makes a product with a zero that it sees zero, and stores nothing at all after dividing by one.
            Kind::Core(FMul | FDiv | FMod | FRem) | Kind::Glsl(Glsl::Fma) => {
                for factor in &mut inst.args[..2] {
                    if !is_nonzero(code.module, *factor) {
                        *factor = self.hidden(code, *factor);
                    }
                }
            }
            Kind::Core(UDiv | UMod) if !is_nonzero(code.module, inst.args[1]) => {
                inst.args[1] = hide_all(code, inst.args[1]);
            }
            Kind::Core(ShiftLeftLogical | ShiftRightLogical | ShiftRightArithmetic)
                if !code.module.is_constant(inst.args[1]) =>
            {
                inst.args[1] = hide_all(code, inst.args[1]);
            }
            Kind::Glsl(_) if inst.has_effect() => inst.args[0] = self.hidden(code, inst.args[0]),
            // `ldexp` and the functions that unpack.
            Kind::Glsl(_) if holds_floats(code.module, inst.ty) => {
                for arg in &mut inst.args {
                    if self.visible(code.module, *arg) != ALL && !holds_floats(code.module, code.module.type_of(*arg)) {
                        *arg = hide_all(code, *arg);
                    }
                }
            }
            _ => {}
        }
    }
}
