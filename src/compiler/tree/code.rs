//! Writing statements.

use rspirv::spirv::{GlslStd450Op, Op};

use super::{Block, Inst, Kind, Slot, Stmt};
use crate::compiler::spirv::{Id, Module, Number};
use crate::error::Result;

/// Something that instructions can be appended to.
pub(crate) trait Emit {
    fn module(&mut self) -> &mut Module;

    /// Appends an instruction, and returns its value.
    fn push(&mut self, inst: Inst) -> Id;

    fn op(&mut self, kind: impl Into<Kind>, ty: Id, args: &[Id]) -> Id {
        self.push(Inst::new(kind, ty, args))
    }

    /// An operation whose result has the type of its first argument.
    fn like(&mut self, kind: impl Into<Kind>, args: &[Id]) -> Id {
        let ty = self.module().type_of(args[0]);
        self.op(kind, ty, args)
    }

    /// An operation whose result is one scalar.
    fn scalar(&mut self, kind: impl Into<Kind>, number: Number, args: &[Id]) -> Id {
        let ty = self.module().number_type(number, 1);
        self.op(kind, ty, args)
    }

    /// `value` combined with an `int` constant.
    fn with_int(&mut self, op: Op, value: Id, constant: i32) -> Id {
        let constant = self.module().int(constant);
        self.like(op, &[value, constant])
    }

    /// `value` compared with an `int` constant.
    fn compare(&mut self, op: Op, value: Id, constant: i32) -> Id {
        let constant = self.module().int(constant);
        self.scalar(op, Number::Bool, &[value, constant])
    }

    /// Any integer as an `int`.
    fn signed(&mut self, value: Id) -> Id {
        let (int, ty) = (self.module().number_type(Number::Int, 1), self.module().type_of(value));
        match self.module().shape(ty) {
            Some((Number::Int, ..)) => value,
            Some((Number::Uint, ..)) => self.op(Op::Bitcast, int, &[value]),
            _ => self.op(Op::SConvert, int, &[value]),
        }
    }

    fn clamp(&mut self, value: Id, low: i32, high: Id) -> Id {
        let low = self.module().int(low);
        self.like(GlslStd450Op::SClamp, &[value, low, high])
    }

    fn select(&mut self, condition: Id, then: Id, otherwise: Id) -> Id {
        let ty = self.module().type_of(then);
        self.op(Op::Select, ty, &[condition, then, otherwise])
    }

    fn extract(&mut self, composite: Id, index: u32) -> Id {
        let ty = self.module().type_of(composite);
        let ty = self.module().part_type(ty, index);
        self.push(Inst::new(Op::CompositeExtract, ty, &[composite]).with_literals(&[index]))
    }

    /// The first `N` components of a vector.
    fn split<const N: usize>(&mut self, vector: Id) -> [Id; N] {
        std::array::from_fn(|index| self.extract(vector, index as u32))
    }

    /// A vector of scalars of one type.
    fn vector(&mut self, components: &[Id]) -> Id {
        let module = self.module();
        let (number, ..) = module.shape(module.type_of(components[0])).expect("components are scalars");
        let ty = module.number_type(number, components.len() as u32);
        self.op(Op::CompositeConstruct, ty, components)
    }

    fn load(&mut self, pointer: Id) -> Id {
        let (_, ty) = self.module().pointee(pointer);
        self.op(Op::Load, ty, &[pointer])
    }

    /// The first `N` components of a vector variable.
    fn load_split<const N: usize>(&mut self, variable: Id) -> [Id; N] {
        let vector = self.load(variable);
        self.split(vector)
    }
}

/// Appends statements to a block, as they are.
pub(crate) struct Code<'m> {
    pub(crate) module: &'m mut Module,
    pub(crate) block: Block,
}

impl Emit for Code<'_> {
    fn module(&mut self) -> &mut Module {
        self.module
    }

    fn push(&mut self, inst: Inst) -> Id {
        let id = if inst.ty == 0 { 0 } else { self.module.fresh_value(inst.ty) };
        self.block.push(Stmt::Let(id, inst));
        id
    }
}

impl<'m> Code<'m> {
    pub(crate) fn new(module: &'m mut Module) -> Self {
        Self { module, block: Block::new() }
    }

    /// A new slot that holds `value`.
    pub(crate) fn slot(&mut self, value: Id) -> Slot {
        let slot = self.module.fresh_value(self.module.type_of(value));
        self.set(slot, value);
        slot
    }

    pub(crate) fn get(&mut self, slot: Slot) -> Id {
        let id = self.module.fresh_value(self.module.type_of(slot));
        self.block.push(Stmt::Get(id, slot));
        id
    }

    pub(crate) fn set(&mut self, slot: Slot, value: Id) {
        self.block.push(Stmt::Set(slot, value));
    }

    /// The block that `write` writes, kept apart from the current one.
    pub(crate) fn nested(&mut self, write: impl FnOnce(&mut Code<'_>)) -> Block {
        let mut inner = Code::new(self.module);
        write(&mut inner);
        inner.block
    }

    pub(crate) fn when(&mut self, condition: Id, write: impl FnOnce(&mut Code<'_>)) {
        let then = self.nested(write);
        self.block.push(Stmt::If(condition, then, Block::new()));
    }

    /// Appends `block`, calling `replace` before each instruction. It may write code, and change the instruction or
    /// return a value that stands for it.
    pub(crate) fn rewrite(
        &mut self,
        block: Block,
        replace: &mut impl FnMut(&mut Code<'_>, &mut Inst) -> Result<Option<Id>>,
    ) -> Result<()> {
        for stmt in block {
            let mut inner = |block: Block| {
                let mut code = Code::new(self.module);
                code.rewrite(block, replace).map(|()| code.block)
            };
            let stmt = match stmt {
                Stmt::If(condition, then, otherwise) => Stmt::If(condition, inner(then)?, inner(otherwise)?),
                Stmt::Loop(body) => Stmt::Loop(inner(body)?),
                Stmt::Let(id, mut inst) => match replace(self, &mut inst)? {
                    Some(_) if id == 0 => continue,
                    Some(value) => Stmt::Let(id, Inst::new(Op::CopyObject, self.module.type_of(value), &[value])),
                    None => Stmt::Let(id, inst),
                },
                other => other,
            };
            self.block.push(stmt);
        }
        Ok(())
    }
}
