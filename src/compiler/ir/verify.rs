//! Checks the rules of the tree that passes rely on.

use rspirv::spirv::Op;
use rustc_hash::FxHashSet;

use super::effects::is_between;
use super::tree::{Inst, Kind, Stmt};
use crate::compiler::spirv::{Id, Module, Number, Type};

type Verdict = Result<(), String>;

pub(super) fn verify(block: &[Stmt], module: &Module) -> Verdict {
    Verifier { module, defined: FxHashSet::default(), visible: FxHashSet::default() }.block(block, false)
}

struct Verifier<'m> {
    module: &'m Module,
    defined: FxHashSet<Id>,
    visible: FxHashSet<Id>,
}

fn require(holds: bool, flaw: &str) -> Verdict {
    if holds { Ok(()) } else { Err(flaw.into()) }
}

impl Verifier<'_> {
    fn block(&mut self, block: &[Stmt], is_in_loop: bool) -> Verdict {
        let mut own = Vec::new();
        for (place, stmt) in block.iter().enumerate() {
            match stmt {
                Stmt::If(condition, then, otherwise) => {
                    self.uses(&[*condition]).map_err(|flaw| format!("the condition %{condition} {flaw}"))?;
                    require(self.shape_of(*condition) == Some((Number::Bool, 1, 1)), "a condition is no bool")?;
                    [then, otherwise].into_iter().try_for_each(|arm| self.block(arm, is_in_loop))?;
                }
                Stmt::Loop(body) => self.block(body, true)?,
                Stmt::Break => {
                    require(is_in_loop && place + 1 == block.len(), "a Break does not end a block in a loop")?
                }
                _ => own.push(self.statement(stmt).map_err(|flaw| format!("{stmt:?} {flaw}"))?),
            }
        }
        own.iter().for_each(|id| _ = self.visible.remove(id));
        Ok(())
    }

    /// Returns the value that it defines, or 0.
    fn statement(&mut self, stmt: &Stmt) -> Result<Id, String> {
        let (id, ty) = match stmt {
            Stmt::Let(id, inst) => {
                self.uses(&inst.args)
                    .and_then(|()| require(self.has_fitting_arguments(inst), "has arguments that do not fit"))?;
                (*id, inst.ty)
            }
            Stmt::Get(id, slot) => (*id, self.module.type_of(*slot)),
            Stmt::Set(slot, value) => {
                self.uses(&[*value])?;
                require(self.module.type_of(*slot) == self.module.type_of(*value), "sets a slot of another type")?;
                (0, 0)
            }
            _ => unreachable!("it has no blocks"),
        };
        require(ty == if id == 0 { 0 } else { self.module.type_of(id) }, "differs in type from its value")?;
        require(id == 0 || (self.defined.insert(id) && self.visible.insert(id)), "defines its value a second time")?;
        Ok(id)
    }

    fn uses(&self, values: &[Id]) -> Verdict {
        let is_in_scope = |value: &Id| self.visible.contains(value) || self.module.global(*value).is_some();
        require(values.iter().all(is_in_scope), "uses a value that is not in scope")
    }

    fn shape_of(&self, value: Id) -> Option<(Number, u32, u32)> {
        self.module.shape(self.module.type_of(value))
    }

    fn has_fitting_arguments(&self, inst @ Inst { kind, ty, args, .. }: &Inst) -> bool {
        let are_ints = |values: &[Id]| values.iter().all(|&value| self.shape_of(value) == Some((Number::Int, 1, 1)));
        let has_own_type = |value: &Id| self.module.type_of(*value) == *ty;
        match *kind {
            Kind::Core(Op::Load | Op::Store | Op::AccessChain) => self.module.is_pointer(args[0]),
            Kind::Core(Op::FAdd | Op::FSub | Op::FMul | Op::FDiv | Op::FNegate) => args.iter().all(has_own_type),
            Kind::Core(Op::Select) => args[1..].iter().all(has_own_type),
            // Signedness may differ, but not the number of components.
            Kind::Core(op) if is_between(op, Op::SNegate, Op::FMod) => {
                args.iter().all(|&arg| self.module.length(self.module.type_of(arg)) == self.module.length(*ty))
            }
            Kind::Hidden => has_own_type(&args[0]) && matches!(self.module.describe(*ty), Type::Scalar(_)),
            Kind::Read { .. } | Kind::Texel { .. } => {
                (2..=3).contains(&inst.coordinates().len()) && are_ints(inst.coordinates())
            }
            Kind::Write { .. } => self.module.length(self.module.type_of(args[0])) == Some(4) && are_ints(&args[1..]),
            _ => true,
        }
    }
}
