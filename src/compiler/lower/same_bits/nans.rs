//! Gives every NaN that arithmetic makes the same bits, wherever they could be seen.
//!
//! Of two NaNs, a CPU passes on the first, and a compiler is free to swap them. A float that is only copied keeps its
//! bits, since it may be packed data. A computed one is put right as late as can be: where it is stored, turned into
//! an integer, or joins a copied one.

use rspirv::spirv::{GlslStd450Op as Glsl, Op};
use rustc_hash::FxHashSet;

use super::{holds_floats, is_constant_where, map_floats, number, order_can_show};
use crate::compiler::ir::{Block, Code, Emit, Graph, Inst, Kind, Stmt, walk};
use crate::compiler::lower::context::Lowering;
use crate::compiler::spirv::{Id, Module};
use crate::compiler::target::Target;
use crate::error::Result;

/// What float arithmetic gives on the devices that commute exactly. A float that comes from a double must match it.
const OWN_NAN: f32 = f32::from_bits(0x7fff_ffff);

enum Role {
    /// Passes on the bits of its arguments.
    Copy,
    /// Takes bits from memory or from integers, or gives them there.
    Exchange,
    Arithmetic,
}

fn role(inst: &Inst) -> Role {
    use Op::*;
    match inst.kind {
        Kind::Core(CopyObject | Select | Transpose) => Role::Copy,
        Kind::Core(CompositeConstruct | CompositeExtract | CompositeInsert) => Role::Copy,
        Kind::Core(VectorShuffle | VectorExtractDynamic | VectorInsertDynamic) => Role::Copy,
        Kind::Core(Load | Store | Bitcast) | Kind::Write { .. } | Kind::Hidden => Role::Exchange,
        Kind::Glsl(Glsl::PackHalf2x16 | Glsl::PackDouble2x32 | Glsl::UnpackDouble2x32 | Glsl::FSign) => Role::Exchange,
        _ if inst.reads_input() || inst.is_atomic() => Role::Exchange,
        _ => Role::Arithmetic,
    }
}

/// Sets of values and slots.
struct Flows {
    /// Those that may hold a NaN that was copied, and one that was computed and whose bits may vary.
    copied: FxHashSet<Id>,
    computed: FxHashSet<Id>,
    /// Those whose bits may be seen.
    seen: FxHashSet<Id>,
    /// What a computed NaN becomes.
    nan: f32,
}

impl Flows {
    fn of(block: &[Stmt], module: &Module, target: &Target) -> Self {
        let (mut forwards, mut backwards) = (Graph::default(), Graph::default());
        let (mut copied, mut computed, mut seen, mut constants) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let is_float = |value: &&Id| **value != 0 && holds_floats(module, module.type_of(**value));
        let mut copy = |to: Id, from: &[Id]| {
            for &from in from.iter().filter(is_float) {
                forwards.link(from, to);
                backwards.link(to, from);
                constants.extend(module.is_constant(from).then_some(from));
            }
        };
        walk(block, &mut |stmt| match stmt {
            Stmt::Get(to, from) | Stmt::Set(to, from) => copy(*to, &[*from]),
            Stmt::Let(id, inst) => match role(inst) {
                Role::Copy => copy(*id, &inst.args),
                Role::Exchange => {
                    copied.extend([id].into_iter().filter(is_float));
                    seen.extend(inst.args.iter().filter(is_float));
                }
                Role::Arithmetic => {
                    let may_vary = is_float(&id) && order_can_show(module, target, inst.args.iter().chain([id]));
                    computed.extend(may_vary.then_some(id));
                }
            },
            _ => {}
        });
        let is_number = |constant: Id| {
            module.global(constant).is_some_and(|global| global.class.opcode == Op::ConstantNull)
                || is_constant_where(module, constant, &|bits| !f32::from_bits(bits).is_nan())
        };
        copied.extend(constants.into_iter().filter(|&constant| !is_number(constant)));
        let nan = if target.commutes_exactly { OWN_NAN } else { f32::NAN };
        Self { copied: forwards.reach(copied), computed: forwards.reach(computed), seen: backwards.reach(seen), nan }
    }

    /// Whether what flows into this can no longer be put right afterwards, and has to be.
    fn is_last_chance(&self, target: Id) -> bool {
        self.copied.contains(&target) && self.seen.contains(&target)
    }

    fn put_right(&self, code: &mut Code<'_>, value: &mut Id) {
        if self.computed.contains(value) && !self.copied.contains(value) {
            *value = map_floats(code, *value, |code, float| {
                let (is_nan, nan) =
                    (code.test(Op::IsNan, &[float]), number(code, self.nan, code.module.type_of(float)));
                code.select(is_nan, nan, float)
            });
        }
    }
}

pub(crate) fn unify(block: Block, code: &mut Code<'_>, lowering: &Lowering<'_>) -> Result<()> {
    let flows = Flows::of(&block, code.module, lowering.target);
    code.replace(block, &mut |code, mut stmt| {
        match &mut stmt {
            Stmt::Set(slot, value) if flows.is_last_chance(*slot) => flows.put_right(code, value),
            Stmt::Let(id, inst) => {
                let must = match role(inst) {
                    Role::Copy => flows.is_last_chance(*id),
                    Role::Exchange => !inst.reads_input(),
                    Role::Arithmetic => false,
                };
                inst.args.iter_mut().filter(|_| must).for_each(|arg| flows.put_right(code, arg));
            }
            _ => {}
        }
        code.block.push(stmt);
        Ok(())
    })
}
