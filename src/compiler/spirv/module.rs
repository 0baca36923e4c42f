//! A module with indexes over its types, constants, names and decorations.

use rspirv::binary::Assemble;
use rspirv::dr::{self, Instruction, Operand};
use rspirv::spirv::{Decoration, Op, StorageClass};
use rustc_hash::FxHashMap;

use super::{Number, Type};
use crate::error::{Result, error};

pub(crate) type Id = u32;

pub(crate) fn id_of(operand: &Operand) -> Id {
    operand.id_ref_any().expect("the operand is an id")
}

pub(crate) fn ids_of(operands: &[Operand]) -> impl Iterator<Item = Id> + '_ {
    operands.iter().filter_map(Operand::id_ref_any)
}

/// The first word of any operand that is not an id.
pub(crate) fn literal_of(operand: &Operand) -> u32 {
    match operand {
        Operand::LiteralBit32(word) => *word,
        other => other.assemble()[0],
    }
}

/// An instruction that has no result.
pub(crate) fn instruction(opcode: Op, operands: impl Into<Vec<Operand>>) -> Instruction {
    Instruction::new(opcode, None, None, operands.into())
}

/// An id, or one member of a struct type.
type Target = (Id, Option<u32>);

pub(crate) struct Module {
    pub(crate) raw: dr::Module,
    /// Each global's place in `raw.types_global_values`.
    globals: FxHashMap<Id, usize>,
    interned: FxHashMap<(Op, Option<Id>, Vec<Operand>), Id>,
    types: FxHashMap<Id, Id>,
    names: FxHashMap<Target, String>,
    decorations: FxHashMap<(Target, Decoration), u32>,
}

impl Module {
    /// Reads a module that is known to be valid.
    pub(crate) fn parse(words: &[u32]) -> Result<Self> {
        dr::load_words(words).map(Self::index).map_err(|cause| error!(Compile, "cannot read the SPIR-V: {cause}"))
    }

    pub(crate) fn index(raw: dr::Module) -> Self {
        let types = raw.all_inst_iter().filter_map(|i| i.result_id.zip(i.result_type)).collect();
        let (mut globals, mut interned) = (FxHashMap::default(), FxHashMap::default());
        for (place, global) in raw.types_global_values.iter().enumerate() {
            let Some(id) = global.result_id else { continue };
            globals.insert(id, place);
            interned.entry((global.class.opcode, global.result_type, global.operands.clone())).or_insert(id);
        }
        let (mut names, mut decorations) = (FxHashMap::default(), FxHashMap::default());
        for Instruction { class, operands, .. } in raw.debug_names.iter().chain(&raw.annotations) {
            let is_member = matches!(class.opcode, Op::MemberName | Op::MemberDecorate);
            let Some(id) = operands.first().and_then(Operand::id_ref_any) else { continue };
            let target = (id, is_member.then(|| literal_of(&operands[1])));
            match &operands[1 + usize::from(is_member)..] {
                [Operand::LiteralString(name)] if !name.is_empty() => _ = names.insert(target, name.clone()),
                [Operand::Decoration(kind), value @ ..] => {
                    decorations.insert((target, *kind), value.first().map_or(0, literal_of));
                }
                _ => {}
            }
        }
        Self { raw, globals, interned, types, names, decorations }
    }

    pub(crate) fn assemble(&self) -> Vec<u32> {
        self.raw.assemble()
    }

    /// An id that nothing has yet, for a label or a type.
    pub(crate) fn fresh_id(&mut self) -> Id {
        let header = self.raw.header.as_mut().expect("a parsed module has a header");
        header.bound += 1;
        header.bound - 1
    }

    /// A fresh id for a value of type `ty`.
    pub(crate) fn fresh_value(&mut self, ty: Id) -> Id {
        let id = self.fresh_id();
        self.types.insert(id, ty);
        id
    }

    pub(crate) fn set_type(&mut self, value: Id, ty: Id) {
        self.types.insert(value, ty);
    }

    pub(crate) fn type_of(&self, value: Id) -> Id {
        self.types[&value]
    }

    pub(crate) fn global(&self, id: Id) -> Option<&Instruction> {
        self.globals.get(&id).map(|&place| &self.raw.types_global_values[place])
    }

    pub(crate) fn global_variables(&self) -> impl Iterator<Item = Id> + '_ {
        self.raw.types_global_values.iter().filter(|i| i.class.opcode == Op::Variable).filter_map(|i| i.result_id)
    }

    /// The initialiser of a global variable.
    pub(crate) fn initializer(&self, variable: Id) -> Option<Id> {
        self.global(variable)?.operands.get(1).map(id_of)
    }

    pub(crate) fn name(&self, id: Id, member: Option<u32>) -> Option<&str> {
        self.names.get(&(id, member)).map(String::as_str)
    }

    pub(crate) fn forget_names(&mut self) {
        self.raw.debug_names.clear();
        self.names.clear();
    }

    /// Adds a variable that has this name in generated GLSL.
    pub(crate) fn add_named_variable(&mut self, name: &str, class: StorageClass, pointee: Id) -> Id {
        let variable = self.add_variable(class, pointee);
        self.set_name(variable, None, name);
        variable
    }

    pub(crate) fn set_name(&mut self, id: Id, member: Option<u32>, name: &str) {
        let mut operands = vec![Operand::IdRef(id)];
        operands.extend(member.map(Operand::LiteralBit32));
        operands.push(name.into());
        self.raw.debug_names.push(instruction(if member.is_some() { Op::MemberName } else { Op::Name }, operands));
        self.names.insert((id, member), name.into());
    }

    /// The value of a decoration, or 0 if it is present and takes none.
    pub(crate) fn decoration(&self, id: Id, member: Option<u32>, kind: Decoration) -> Option<u32> {
        self.decorations.get(&((id, member), kind)).copied()
    }

    /// Adds a decoration. Where the id has one of this kind, the new one replaces it.
    pub(crate) fn decorate(&mut self, id: Id, member: Option<u32>, kind: Decoration, value: Option<u32>) {
        let mut operands = vec![Operand::IdRef(id)];
        operands.extend(member.map(Operand::LiteralBit32));
        operands.push(Operand::Decoration(kind));
        if self.decorations.insert(((id, member), kind), value.unwrap_or(0)).is_some() {
            self.raw.annotations.retain(|annotation| !annotation.operands.starts_with(&operands));
        }
        operands.extend(value.map(Operand::LiteralBit32));
        let opcode = if member.is_some() { Op::MemberDecorate } else { Op::Decorate };
        self.raw.annotations.push(instruction(opcode, operands));
    }

    /// Appends a type, constant or variable.
    pub(crate) fn add_global(&mut self, opcode: Op, ty: Option<Id>, operands: Vec<Operand>) -> Id {
        let id = match ty {
            Some(ty) => self.fresh_value(ty),
            None => self.fresh_id(),
        };
        self.globals.insert(id, self.raw.types_global_values.len());
        self.raw.types_global_values.push(Instruction::new(opcode, ty, Some(id), operands));
        id
    }

    /// The type or constant with this definition, added if the module lacks it.
    pub(crate) fn intern(&mut self, opcode: Op, ty: Option<Id>, operands: Vec<Operand>) -> Id {
        let key = (opcode, ty, operands);
        if let Some(&id) = self.interned.get(&key) {
            return id;
        }
        let id = self.add_global(opcode, ty, key.2.clone());
        self.interned.insert(key, id);
        id
    }

    pub(crate) fn add_variable(&mut self, class: StorageClass, pointee: Id) -> Id {
        let ty = self.pointer_type(class, pointee);
        self.add_global(Op::Variable, Some(ty), vec![Operand::StorageClass(class)])
    }

    /// A new variable that is an array of what `variable` holds.
    pub(crate) fn array_of(&mut self, variable: Id, length: u32) -> Id {
        let ((class, element), length) = (self.pointee(variable), self.uint(length));
        let array = self.add_global(Op::TypeArray, None, [element, length].map(Operand::IdRef).into());
        self.add_variable(class, array)
    }

    /// A `bool` or 32-bit constant.
    pub(crate) fn constant(&mut self, number: impl Into<Number>, bits: u32) -> Id {
        let number = number.into();
        let ty = Some(self.number_type(number, 1));
        match (number, bits) {
            (Number::Bool, 0) => self.intern(Op::ConstantFalse, ty, vec![]),
            (Number::Bool, _) => self.intern(Op::ConstantTrue, ty, vec![]),
            _ => self.intern(Op::Constant, ty, vec![Operand::LiteralBit32(bits)]),
        }
    }

    pub(crate) fn bool(&mut self, value: bool) -> Id {
        self.constant(Number::Bool, value.into())
    }

    pub(crate) fn int(&mut self, value: i32) -> Id {
        self.constant(Number::Int, value as u32)
    }

    pub(crate) fn uint(&mut self, value: u32) -> Id {
        self.constant(Number::Uint, value)
    }

    pub(crate) fn float(&mut self, value: f32) -> Id {
        self.constant(Number::Float, value.to_bits())
    }

    /// The zero of any type.
    pub(crate) fn zero(&mut self, ty: Id) -> Id {
        match self.describe(ty) {
            Type::Scalar(number) if number.bytes() == 4 => self.constant(number, 0),
            _ => self.intern(Op::ConstantNull, Some(ty), vec![]),
        }
    }

    /// The bits of a `bool` or 32-bit constant.
    pub(crate) fn constant_bits(&self, id: Id) -> Option<u32> {
        let constant = self.global(id)?;
        let is_plain = matches!(self.describe(constant.result_type?), Type::Scalar(number) if number.bytes() == 4);
        match constant.class.opcode {
            Op::Constant | Op::SpecConstant if is_plain => Some(literal_of(&constant.operands[0])),
            Op::ConstantTrue => Some(1),
            Op::ConstantFalse | Op::ConstantNull if is_plain => Some(0),
            _ => None,
        }
    }

    /// The words of a `double` constant, as the host has them.
    pub(crate) fn double_words(&self, id: Id) -> Option<[u32; 2]> {
        let constant = self.global(id).filter(|_| self.describe(self.type_of(id)) == Type::Scalar(Number::DOUBLE))?;
        if let [Operand::LiteralBit64(bits)] = constant.operands[..] { Some(bytemuck::cast(bits)) } else { None }
    }

    /// The parts of a composite constant.
    pub(crate) fn constant_parts(&self, id: Id) -> Option<Vec<Id>> {
        let constant = self.global(id).filter(|global| global.class.opcode == Op::ConstantComposite)?;
        Some(ids_of(&constant.operands).collect())
    }

    pub(crate) fn is_constant(&self, id: Id) -> bool {
        self.global(id).is_some_and(|global| global.class.opcode.is_constant())
    }

    /// The id of the `GLSL.std.450` instruction set, imported if need be.
    pub(crate) fn glsl_instruction_set(&mut self) -> Id {
        let name = Operand::from("GLSL.std.450");
        if let Some(import) = self.raw.ext_inst_imports.iter().find(|import| import.operands[0] == name) {
            return import.result_id.expect("an import has an id");
        }
        let id = self.fresh_id();
        self.raw.ext_inst_imports.push(Instruction::new(Op::ExtInstImport, None, Some(id), vec![name]));
        id
    }

    /// The place of the entry point in `raw.functions`.
    pub(crate) fn entry_function(&self) -> usize {
        let entry = id_of(&self.raw.entry_points[0].operands[1]);
        self.raw.functions.iter().position(|f| f.def_id() == Some(entry)).expect("the entry point is defined")
    }
}
