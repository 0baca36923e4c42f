//! Writing statements.

use rspirv::spirv::{GlslStd450Op, Op};
use rustc_hash::FxHashMap;

use super::tree::{Block, Coordinates, Inst, Kind, Parameter, Slot, Stmt};
use crate::cell::{CellType, Scalar};
use crate::compiler::spirv::{Id, Module, Number};
use crate::error::Result;

/// What stands for each value in a copy of some code.
pub(crate) type Renaming = FxHashMap<Id, Id>;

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

    /// `value * factor + addend`.
    fn multiply_add(&mut self, value: Id, factor: u32, addend: Id) -> Id {
        let product = self.with_int(Op::IMul, value, factor as i32);
        self.like(Op::IAdd, &[addend, product])
    }

    /// The quotient and the remainder of a value that is not negative.
    fn divide(&mut self, value: Id, divisor: u32) -> [Id; 2] {
        [Op::UDiv, Op::UMod].map(|op| self.with_int(op, value, divisor as i32))
    }

    /// Whether all of the conditions hold.
    fn all(&mut self, conditions: impl IntoIterator<Item = Id>) -> Id {
        let all = conditions.into_iter().reduce(|a, b| self.like(Op::LogicalAnd, &[a, b]));
        all.unwrap_or_else(|| self.module().bool(true))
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

    /// The bits of `value` as this type, which it may have already.
    fn recast(&mut self, value: Id, ty: Id) -> Id {
        if self.module().type_of(value) == ty { value } else { self.op(Op::Bitcast, ty, &[value]) }
    }

    /// The low and the high word of a double.
    fn words_of(&mut self, double: Id) -> [Id; 2] {
        let pair = self.module().number_type(Number::Uint, 2);
        let words = self.op(GlslStd450Op::UnpackDouble2x32, pair, &[double]);
        self.split(words)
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

    /// The first components of a vector, one for each axis.
    fn coordinates(&mut self, vector: Id, axes: usize) -> Coordinates {
        (0..axes).map(|axis| self.extract(vector, axis as u32)).collect()
    }

    /// The components of a vector or the columns of a matrix. A scalar is its own one part.
    fn parts(&mut self, value: Id) -> Vec<Id> {
        let module = self.module();
        match module.length(module.type_of(value)) {
            Some(length) => (0..length).map(|index| self.extract(value, index)).collect(),
            None => vec![value],
        }
    }

    /// A vector of scalars of one type. A lone one stays a scalar.
    fn vector(&mut self, components: &[Id]) -> Id {
        if let &[only] = components {
            return only;
        }
        let module = self.module();
        let (number, ..) = module.shape(module.type_of(components[0])).expect("components are scalars");
        let ty = module.number_type(number, components.len() as u32);
        self.op(Op::CompositeConstruct, ty, components)
    }

    /// `value`, in every component if `ty` is a vector and it is not.
    fn splat(&mut self, value: Id, ty: Id) -> Id {
        match self.module().length(ty).filter(|_| self.module().type_of(value) != ty) {
            Some(length) => self.op(Op::CompositeConstruct, ty, &vec![value; length as usize]),
            None => value,
        }
    }

    /// A comparison or test of scalars or vectors, component by component.
    fn test(&mut self, op: Op, args: &[Id]) -> Id {
        let module = self.module();
        let ty = module.number_type(Number::Bool, module.length(module.type_of(args[0])).unwrap_or(1));
        self.op(op, ty, args)
    }

    /// The pointer to one part of what `pointer` points to.
    fn part(&mut self, pointer: Id, index: Id) -> Id {
        let module = self.module();
        let (class, whole) = module.pointee(pointer);
        let ty = module.pointer_type(class, module.part_type(whole, module.constant_bits(index).unwrap_or(0)));
        self.op(Op::AccessChain, ty, &[pointer, index])
    }

    fn member(&mut self, pointer: Id, index: u32) -> Id {
        let index = self.module().int(index as i32);
        self.part(pointer, index)
    }

    fn load(&mut self, pointer: Id) -> Id {
        let (_, ty) = self.module().pointee(pointer);
        self.op(Op::Load, ty, &[pointer])
    }

    fn parameter(&mut self, parameter: Parameter) -> Id {
        let number = if matches!(parameter, Parameter::Reciprocal { .. } | Parameter::Spacing(_)) {
            Number::Float
        } else {
            Number::Int
        };
        self.scalar(Kind::Parameter(parameter), number, &[])
    }

    fn place(&mut self, axis: usize) -> Id {
        self.scalar(Kind::Place(axis), Number::Int, &[])
    }

    /// Stores a cell's components to an output, at these coordinates.
    fn store_cell(&mut self, output: u32, cell: CellType, components: &[Id], at: &[Id]) {
        let mut texel = self.missing_components(cell.scalar());
        texel[..components.len()].copy_from_slice(components);
        let texel = self.vector(&texel);
        self.op(Kind::Write { output, cell }, 0, &[&[texel], at].concat());
    }

    /// An input's size along its first axes.
    fn size_of(&mut self, input: usize, axes: usize) -> Coordinates {
        (0..axes).map(|axis| self.parameter(Parameter::Size { input, axis })).collect()
    }

    /// The cell's coordinates on the first axes.
    fn cell(&mut self, axes: usize) -> Coordinates {
        (0..axes).map(|axis| self.scalar(Kind::Cell(axis), Number::Int, &[])).collect()
    }

    /// What each component reads as in an array that lacks it.
    fn missing_components(&mut self, scalar: Scalar) -> [Id; 4] {
        [0, 0, 0, scalar.one()].map(|bits| self.module().constant(scalar, bits))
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

    pub(crate) fn break_if(&mut self, condition: Id) {
        self.block.push(Stmt::If(condition, vec![Stmt::Break], Block::new()));
    }

    /// A loop that ends after a turn whose result is true.
    pub(crate) fn repeat_until(&mut self, turn: impl FnOnce(&mut Code<'_>) -> Id) {
        let body = self.nested(|code| {
            let is_done = turn(code);
            code.break_if(is_done);
        });
        self.block.push(Stmt::Loop(body));
    }

    /// Defines `id` as another name for `value`.
    pub(crate) fn alias(&mut self, id: Id, value: Id) {
        let ty = self.module.type_of(value);
        self.module.set_type(id, ty);
        self.block.push(Stmt::Let(id, Inst::new(Op::CopyObject, ty, &[value])));
    }

    /// Appends `block` with new names for its values, and without those that `renaming` has already.
    pub(crate) fn copy(&mut self, block: &[Stmt], renaming: &mut Renaming) {
        let renamed = |renaming: &Renaming, value: &Id| *renaming.get(value).unwrap_or(value);
        for stmt in block {
            match stmt {
                Stmt::Let(id, _) if *id != 0 && renaming.contains_key(id) => {}
                Stmt::Let(id, inst) => {
                    let args = inst.args.iter().map(|arg| renamed(renaming, arg)).collect();
                    renaming.insert(*id, self.push(Inst { args, ..inst.clone() }));
                }
                Stmt::Get(id, slot) => _ = renaming.insert(*id, self.get(*slot)),
                Stmt::Set(slot, value) => self.set(*slot, renamed(renaming, value)),
                Stmt::If(condition, then, otherwise) => {
                    let [then, otherwise] = [then, otherwise].map(|arm| self.nested(|code| code.copy(arm, renaming)));
                    self.block.push(Stmt::If(renamed(renaming, condition), then, otherwise));
                }
                Stmt::Loop(body) => {
                    let body = self.nested(|code| code.copy(body, renaming));
                    self.block.push(Stmt::Loop(body));
                }
                Stmt::Break => self.block.push(Stmt::Break),
            }
        }
    }

    /// Appends the branches and loops of `block`, and has `write` write what stands for each other statement.
    pub(crate) fn replace(
        &mut self,
        block: Block,
        write: &mut impl FnMut(&mut Code<'_>, Stmt) -> Result<()>,
    ) -> Result<()> {
        for stmt in block {
            let mut inner = |block: Block| {
                let mut code = Code::new(self.module);
                code.replace(block, write).map(|()| code.block)
            };
            match stmt {
                Stmt::If(condition, then, otherwise) => {
                    let stmt = Stmt::If(condition, inner(then)?, inner(otherwise)?);
                    self.block.push(stmt);
                }
                Stmt::Loop(body) => {
                    let stmt = Stmt::Loop(inner(body)?);
                    self.block.push(stmt);
                }
                other => write(self, other)?,
            }
        }
        Ok(())
    }

    /// Appends `block`, calling `change` before each instruction. It may write code, and change the instruction or
    /// return a value that stands for it.
    pub(crate) fn rewrite(
        &mut self,
        block: Block,
        change: &mut impl FnMut(&mut Code<'_>, &mut Inst) -> Result<Option<Id>>,
    ) -> Result<()> {
        self.replace(block, &mut |code, stmt| {
            match stmt {
                Stmt::Let(id, mut inst) => match change(code, &mut inst)? {
                    Some(_) if id == 0 => {}
                    Some(value) => code.alias(id, value),
                    None => code.block.push(Stmt::Let(id, inst)),
                },
                other => code.block.push(other),
            }
            Ok(())
        })
    }
}
