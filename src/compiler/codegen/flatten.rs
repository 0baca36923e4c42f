//! From the tree back to SPIR-V's graph of blocks. Each slot becomes a local variable.

use rspirv::dr::{self, Instruction, Operand};
use rspirv::spirv::{LoopControl, Op, SelectionControl, StorageClass};
use rustc_hash::FxHashMap;

use crate::compiler::ir::{Inst, Kind, Slot, Stmt, breaks};
use crate::compiler::spirv::{Id, Module, instruction};

/// Branches and loops in a row.
const LONG_RUN: usize = 400;

/// Makes `block` the body of the entry point, and that the module's only function.
pub(super) fn flatten(block: &[Stmt], module: &mut Module) {
    let mut function = module.raw.functions.swap_remove(module.entry_function());
    let glsl = module.glsl_instruction_set();
    let mut writer = Writer { module, glsl, blocks: Vec::new(), variables: Vec::new(), slots: FxHashMap::default() };
    let entry = writer.module.fresh_id();
    writer.begin(entry);
    writer.grouped(block, 0);
    writer.append(instruction(Op::Return, []));
    writer.blocks[0].instructions.splice(..0, writer.variables);
    function.blocks = writer.blocks;
    module.raw.functions = vec![function];
}

struct Writer<'m> {
    module: &'m mut Module,
    glsl: Id,
    blocks: Vec<dr::Block>,
    variables: Vec<Instruction>,
    slots: FxHashMap<Slot, Id>,
}

impl Writer<'_> {
    fn begin(&mut self, label: Id) {
        let label = Some(Instruction::new(Op::Label, None, Some(label), vec![]));
        self.blocks.push(dr::Block { label, instructions: Vec::new() });
    }

    fn append(&mut self, instruction: Instruction) {
        self.blocks.last_mut().expect("a block is open").instructions.push(instruction);
    }

    fn branch(&mut self, label: Id) {
        self.append(instruction(Op::Branch, [Operand::IdRef(label)]));
    }

    fn variable(&mut self, slot: Slot) -> Operand {
        Operand::IdRef(*self.slots.entry(slot).or_insert_with(|| {
            let ty = self.module.pointer_type(StorageClass::Function, self.module.type_of(slot));
            let id = self.module.fresh_value(ty);
            self.variables.push(Instruction::new(
                Op::Variable,
                Some(ty),
                Some(id),
                vec![StorageClass::Function.into()],
            ));
            id
        }))
    }

    /// Writes a block of its own that goes on to `next`, unless it ends in a `Break`.
    fn region(&mut self, label: Id, block: &[Stmt], next: Id, loop_end: Id) {
        self.begin(label);
        let goes_on = self.grouped(block, loop_end);
        self.branch(if goes_on { next } else { loop_end });
    }

    /// SPIRV-Cross walks back from each block over all the constructs before it, but steps over a whole one at once.
    /// So a long run of them is written in groups, each a switch with one case.
    fn grouped(&mut self, block: &[Stmt], loop_end: Id) -> bool {
        let is_construct = |stmt: &Stmt| matches!(stmt, Stmt::If(..) | Stmt::Loop(_));
        let constructs = block.iter().filter(|stmt| is_construct(stmt)).count();
        if constructs < LONG_RUN {
            return self.statements(block, loop_end);
        }
        block.chunks(block.len() / constructs.isqrt()).all(|group| {
            if breaks(group) {
                return self.statements(group, loop_end);
            }
            let ([inside, merge], zero) = ([(); 2].map(|()| self.module.fresh_id()), self.module.int(0));
            self.append(instruction(Op::SelectionMerge, [Operand::IdRef(merge), SelectionControl::NONE.into()]));
            self.append(instruction(Op::Switch, [zero, inside].map(Operand::IdRef)));
            self.begin(inside);
            self.statements(group, loop_end);
            self.branch(merge);
            self.begin(merge);
            true
        })
    }

    /// Returns whether control reaches the end.
    fn statements(&mut self, block: &[Stmt], loop_end: Id) -> bool {
        for stmt in block {
            match stmt {
                Stmt::Let(id, inst) => self.instruction(*id, inst),
                Stmt::Get(id, slot) => {
                    let variable = self.variable(*slot);
                    self.append(Instruction::new(Op::Load, Some(self.module.type_of(*id)), Some(*id), vec![variable]));
                }
                Stmt::Set(slot, value) => {
                    let variable = self.variable(*slot);
                    self.append(instruction(Op::Store, [variable, Operand::IdRef(*value)]));
                }
                Stmt::If(condition, then, otherwise) => {
                    let merge = self.module.fresh_id();
                    let arms =
                        [then, otherwise].map(|arm| (arm, if arm.is_empty() { merge } else { self.module.fresh_id() }));
                    self.append(instruction(
                        Op::SelectionMerge,
                        [Operand::IdRef(merge), SelectionControl::NONE.into()],
                    ));
                    self.append(instruction(
                        Op::BranchConditional,
                        [*condition, arms[0].1, arms[1].1].map(Operand::IdRef),
                    ));
                    for (arm, label) in arms.into_iter().filter(|(arm, _)| !arm.is_empty()) {
                        self.region(label, arm, merge, loop_end);
                    }
                    self.begin(merge);
                }
                Stmt::Loop(body) => {
                    let [header, first, continuing, merge] = [(); 4].map(|()| self.module.fresh_id());
                    self.branch(header);
                    self.begin(header);
                    let targets = [Operand::IdRef(merge), Operand::IdRef(continuing), LoopControl::NONE.into()];
                    self.append(instruction(Op::LoopMerge, targets));
                    self.branch(first);
                    self.region(first, body, continuing, merge);
                    self.region(continuing, &[], header, merge);
                    self.begin(merge);
                }
                Stmt::Break => return false,
            }
        }
        true
    }

    fn instruction(&mut self, id: Id, inst: &Inst) {
        let mut operands: Vec<Operand> = inst.args.iter().copied().map(Operand::IdRef).collect();
        let literals = inst.literals.iter().copied().map(Operand::LiteralBit32);
        let opcode = match inst.kind {
            Kind::Glsl(op) => {
                operands.splice(..0, [Operand::IdRef(self.glsl), Operand::LiteralExtInstInteger(op as u32)]);
                Op::ExtInst
            }
            Kind::Core(op) => {
                let literals_at = match op {
                    Op::Variable => 0,
                    Op::ImageFetch | Op::ImageSampleExplicitLod => 2,
                    _ => operands.len(),
                };
                operands.splice(literals_at..literals_at, literals);
                op
            }
            other => unreachable!("{other:?} was not lowered"),
        };
        let written = Instruction::new(opcode, (id != 0).then_some(inst.ty), (id != 0).then_some(id), operands);
        match opcode {
            Op::Variable => self.variables.push(written),
            // The tree has `discard` as a plain effect, but here it ends a block.
            Op::Kill => {
                self.append(written);
                let unreachable = self.module.fresh_id();
                self.begin(unreachable);
            }
            _ => self.append(written),
        }
    }
}
