//! From SPIR-V's graph of blocks to the tree, with every call inlined.
//!
//! Each phi becomes a slot that is set on the edges that lead to it. The optimiser of SPIRV-Tools could inline too, but
//! its time grows with the square of a shader's length.

use rspirv::dr::{self, Instruction, Operand};
use rspirv::spirv::{Decoration, GlslStd450Op, Op, StorageClass};
use rustc_hash::FxHashMap;

use super::joins::Joins;
use super::jumps::Node;
use crate::compiler::ir::references::is_reference;
use crate::compiler::ir::{Body, Code, Effect, Emit, Inst, Kind, Slot, Stmt};
use crate::compiler::spirv::{Id, Module, Type, id_of, ids_of, literal_of};
use crate::error::{Result, bail, ensure, error};

/// The code of the function `entry`, which still has its jumps.
pub(super) fn nodes(module: &mut Module, entry: Id) -> Result<(Vec<Node>, Body)> {
    let functions = std::mem::take(&mut module.raw.functions);
    let kernel = module.fresh_id();
    let blocks = functions.iter().flat_map(|function| &function.blocks);
    let labelled = blocks.clone().map(|block| (label(block), block)).collect();
    let mut inliner = Inliner {
        joins: Joins::find(&labelled, functions.iter().filter_map(|function| function.blocks.first()).map(label)),
        functions: functions.iter().filter_map(|function| Some((function.def_id()?, function))).collect(),
        blocks: labelled,
        glsl: module.glsl_instruction_set(),
        module,
        kernel,
        frame: Frame::default(),
        exits: FxHashMap::default(),
        phis: FxHashMap::default(),
        edges: FxHashMap::default(),
        outputs: FxHashMap::default(),
        discarded: None,
    };
    blocks.for_each(|block| inliner.find_phis(block));
    let mut nodes = Vec::new();
    inliner.call(entry, &[], None, &mut nodes)?;

    let Inliner { outputs, discarded, .. } = inliner;
    module.raw.functions = functions;
    Ok((vec![Node::Scope(kernel, nodes)], Body { outputs, discarded, ..Body::default() }))
}

fn label(block: &dr::Block) -> Id {
    block.label_id().expect("a block has a label")
}

/// What a branch to a label means inside the constructs that are open.
#[derive(Clone, Copy)]
pub(super) enum Exit {
    Leave(Id),
    Break,
    /// Falls through from one case to another: sets the slot that enters it, and leaves the scope.
    Fall(Slot, Id),
}

/// One inlined call.
#[derive(Default)]
struct Frame {
    /// What each of the function's ids is called in this copy of it.
    values: FxHashMap<Id, Id>,
    /// The scope that `return` leaves, and the slot of its value.
    scope: Id,
    result: Option<Slot>,
}

pub(super) struct Inliner<'a> {
    pub(super) module: &'a mut Module,
    functions: FxHashMap<Id, &'a dr::Function>,
    blocks: FxHashMap<Id, &'a dr::Block>,
    glsl: Id,
    /// The scope that `discard` leaves.
    kernel: Id,
    frame: Frame,
    pub(super) exits: FxHashMap<Id, Exit>,
    pub(super) joins: Joins,
    phis: FxHashMap<Id, Slot>,
    /// The slots to set, and their values, when going from one label to another.
    edges: FxHashMap<(Id, Id), Vec<(Slot, Id)>>,
    outputs: FxHashMap<Id, Slot>,
    discarded: Option<Slot>,
}

impl Inliner<'_> {
    fn find_phis(&mut self, block: &dr::Block) {
        for phi in block.instructions.iter().filter(|i| i.class.opcode == Op::Phi) {
            let slot = self.module.fresh_value(phi.result_type.expect("a phi has a type"));
            self.phis.insert(phi.result_id.expect("a phi has an id"), slot);
            for pair in phi.operands.chunks(2) {
                self.edges.entry((id_of(&pair[1]), label(block))).or_default().push((slot, id_of(&pair[0])));
            }
        }
    }

    /// What an id stands for in the current call. An undefined value reads as zero, so that every variant agrees on it.
    pub(super) fn defined(&mut self, id: Id) -> Id {
        match self.module.global(id) {
            Some(global) if global.class.opcode == Op::Undef => self.module.zero(self.module.type_of(id)),
            Some(_) => id,
            None => *self.frame.values.entry(id).or_insert_with(|| self.module.fresh_value(self.module.type_of(id))),
        }
    }

    fn call(&mut self, function: Id, arguments: &[Id], result: Option<Slot>, out: &mut Vec<Node>) -> Result<()> {
        let (function, scope) = (self.functions[&function], self.module.fresh_id());
        let first =
            function.blocks.first().ok_or_else(|| error!(Unsupported, "the shader calls a function with no body"))?;
        let values = function
            .parameters
            .iter()
            .filter_map(|parameter| parameter.result_id)
            .zip(arguments.iter().copied())
            .collect();
        let caller = std::mem::replace(&mut self.frame, Frame { values, scope, result });
        let body = self.region_from(label(first))?;
        self.frame = caller;
        out.push(Node::Scope(scope, body));
        Ok(())
    }

    /// Appends the code from `start` up to the branch that leaves the innermost open construct.
    pub(super) fn follow(&mut self, start: Id, out: &mut Vec<Node>) -> Result<()> {
        let mut next = Some(start);
        while let Some(at) = next {
            let merge = self.blocks[&at].instructions.iter().rev().nth(1);
            next = match merge.filter(|merge| merge.class.opcode == Op::LoopMerge) {
                Some(merge) => self.looped(at, id_of(&merge.operands[0]), id_of(&merge.operands[1]), out)?,
                None => self.block(at, out)?,
            };
        }
        Ok(())
    }

    pub(super) fn region_from(&mut self, start: Id) -> Result<Vec<Node>> {
        self.region(|inliner, out| inliner.follow(start, out))
    }

    /// Runs `build` with `label` standing for `exit`.
    pub(super) fn with_exit<T>(&mut self, label: Id, exit: Exit, build: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.exits.insert(label, exit);
        let built = build(self);
        match outer {
            Some(outer) => self.exits.insert(label, outer),
            None => self.exits.remove(&label),
        };
        built
    }

    fn looped(&mut self, header: Id, merge: Id, continuing: Id, out: &mut Vec<Node>) -> Result<Option<Id>> {
        let (turn, before_continuing) = (self.module.fresh_id(), self.module.fresh_id());
        let body = self.with_exit(merge, Exit::Break, |inliner| {
            let first = inliner.with_exit(continuing, Exit::Leave(before_continuing), |inliner| {
                inliner.region(|inliner, out| inliner.block(header, out)?.map_or(Ok(()), |at| inliner.follow(at, out)))
            })?;
            let mut body = vec![Node::Scope(before_continuing, first)];
            if continuing != header {
                body.extend(inliner.with_exit(header, Exit::Leave(turn), |inliner| inliner.region_from(continuing))?);
            }
            Ok(body)
        })?;
        out.push(Node::Loop(vec![Node::Scope(turn, body)]));
        Ok(self.enter(merge, out))
    }

    /// Appends one block, and returns the label to go on with, if any.
    fn block(&mut self, at: Id, out: &mut Vec<Node>) -> Result<Option<Id>> {
        let (last, rest) = self.blocks[&at].instructions.split_last().expect("a block has a terminator");
        for instruction in rest {
            self.instruction(instruction, out)?;
        }
        let merge = rest.last().filter(|i| i.class.opcode == Op::SelectionMerge).map(|i| id_of(&i.operands[0]));
        let operand = |index: usize| id_of(&last.operands[index]);
        match (last.class.opcode, merge) {
            (Op::Branch, _) => Ok(self.edge(at, operand(0), out)),
            (Op::BranchConditional, None) if operand(1) == operand(2) => Ok(self.edge(at, operand(1), out)),
            (Op::BranchConditional, None) => {
                // At least one target leaves a construct. The code goes on with the other.
                let (mut then, mut otherwise) = (Vec::new(), Vec::new());
                let next = [self.edge(at, operand(1), &mut then), self.edge(at, operand(2), &mut otherwise)];
                if let [Some(target), Some(_)] = next {
                    self.follow(target, &mut then)?;
                }
                out.push(Node::If(self.defined(operand(0)), then, otherwise));
                Ok(next[1].or(next[0]))
            }
            (Op::BranchConditional, Some(merge)) => {
                let scope = self.module.fresh_id();
                let body = self.with_exit(merge, Exit::Leave(scope), |inliner| {
                    inliner.region(|inliner, out| inliner.selection(at, [0, 1, 2].map(operand), out))
                })?;
                out.push(Node::Scope(scope, body));
                Ok(self.enter(merge, out))
            }
            (Op::Switch, Some(merge)) => {
                self.switch(at, &last.operands, merge, out)?;
                Ok(self.enter(merge, out))
            }
            (Op::Kill | Op::TerminateInvocation, _) => {
                self.discard(out);
                Ok(None)
            }
            (Op::Return | Op::ReturnValue, _) => {
                out.extend(self.frame.result.map(|result| Node::Plain(Stmt::Set(result, self.defined(operand(0))))));
                out.push(Node::Leave(self.frame.scope));
                Ok(None)
            }
            (Op::Unreachable, _) => Ok(None),
            (other, _) => bail!(Unsupported, "Op{other:?} cannot end a block here"),
        }
    }

    fn selection(&mut self, at: Id, [condition, then, otherwise]: [Id; 3], out: &mut Vec<Node>) -> Result<()> {
        match self.module.constant_bits(condition).or((then == otherwise).then_some(1)) {
            // What only the other arm reads does not count as read.
            Some(is_true) => out.extend(self.arm(at, if is_true != 0 { then } else { otherwise })?),
            None => {
                let (then, otherwise) = (self.arm(at, then)?, self.arm(at, otherwise)?);
                out.push(Node::If(self.defined(condition), then, otherwise));
            }
        }
        Ok(())
    }

    fn arm(&mut self, from: Id, to: Id) -> Result<Vec<Node>> {
        let mut nodes = Vec::new();
        if let Some(next) = self.edge(from, to, &mut nodes) {
            self.follow(next, &mut nodes)?;
        }
        Ok(nodes)
    }

    pub(super) fn set_phis(&mut self, from: Id, to: Id, out: &mut Vec<Node>) {
        let sets = self.edges.get(&(from, to)).cloned().into_iter().flatten();
        out.extend(sets.map(|(slot, value)| Node::Plain(Stmt::Set(slot, self.defined(value)))));
    }

    fn edge(&mut self, from: Id, to: Id, out: &mut Vec<Node>) -> Option<Id> {
        self.set_phis(from, to, out);
        let next = self.enter(to, out)?;
        let Some(jump) = self.jump_to_join(next) else { return Some(next) };
        out.push(jump);
        None
    }

    /// Returns `label` if the code simply goes on there. Otherwise appends the jump.
    pub(super) fn enter(&mut self, label: Id, out: &mut Vec<Node>) -> Option<Id> {
        match self.exits.get(&label) {
            None => return Some(label),
            Some(Exit::Break) => out.push(Node::Plain(Stmt::Break)),
            Some(&Exit::Leave(scope)) => out.push(Node::Leave(scope)),
            Some(&Exit::Fall(entered, scope)) => {
                out.extend([Node::Plain(Stmt::Set(entered, self.module.bool(true))), Node::Leave(scope)]);
            }
        }
        None
    }

    fn discard(&mut self, out: &mut Vec<Node>) {
        let yes = self.module.bool(true);
        let slot = *self.discarded.get_or_insert_with(|| self.module.fresh_value(self.module.type_of(yes)));
        out.extend([Node::Plain(Stmt::Set(slot, yes)), Node::Leave(self.kernel)]);
    }

    /// SPIR-V lets a constant index lie outside its array, and so does GLSL by way of a specialisation constant.
    fn clamp_constant_indices(&mut self, chain: &mut [Id]) {
        let (_, mut ty) = self.module.pointee(chain[0]);
        for index in &mut chain[1..] {
            let constant = self.module.constant_bits(*index);
            if let Some((constant, length)) = constant.zip(self.module.length(ty)).filter(|(at, length)| at >= length) {
                *index = self.module.uint(if (constant as i32) < 0 { 0 } else { length.saturating_sub(1) });
            }
            ty = self.module.part_type(ty, constant.unwrap_or(0));
        }
    }

    fn instruction(&mut self, instruction: &Instruction, out: &mut Vec<Node>) -> Result<()> {
        let Instruction { class, result_type, result_id, operands } = instruction;
        let (original, ty) = (result_id.unwrap_or(0), result_type.unwrap_or(0));
        let id = if ty == 0 { 0 } else { self.defined(original) };
        let (kind, operands) = match class.opcode {
            Op::LoopMerge | Op::SelectionMerge | Op::Line | Op::NoLine | Op::Nop => return Ok(()),
            Op::DemoteToHelperInvocation => {
                self.discard(out);
                return Ok(());
            }
            Op::FunctionCall => {
                let arguments: Vec<Id> = ids_of(&operands[1..]).map(|argument| self.defined(argument)).collect();
                let result = (self.module.describe(ty) != Type::Other).then(|| self.module.fresh_value(ty));
                self.call(id_of(&operands[0]), &arguments, result, out)?;
                out.extend(result.map(|result| Node::Plain(Stmt::Get(id, result))));
                return Ok(());
            }
            Op::Variable => {
                out.push(Node::Plain(Stmt::Let(id, Inst::variable(ty))));
                let first = ids_of(operands).map(|first| Stmt::Let(0, Inst::new(Op::Store, 0, &[id, first])));
                out.extend(first.map(Node::Plain));
                return Ok(());
            }
            Op::Phi => {
                out.push(Node::Plain(Stmt::Get(id, self.phis[&original])));
                return Ok(());
            }
            Op::CopyMemory => {
                let [target, source] = [0, 1].map(|index| self.defined(id_of(&operands[index])));
                let mut code = Code::new(self.module);
                let value = code.load(source);
                code.op(Op::Store, 0, &[target, value]);
                out.extend(code.block.into_iter().map(Node::Plain));
                return Ok(());
            }
            // A discarded cell stops, so none that runs is a helper.
            Op::IsHelperInvocationEXT | Op::Undef => {
                (Kind::Core(Op::CopyObject), &[Operand::IdRef(self.module.zero(ty))][..])
            }
            Op::ExtInst if id_of(&operands[0]) == self.glsl => {
                let op = GlslStd450Op::from_u32(literal_of(&operands[1]));
                (Kind::Glsl(op.ok_or_else(|| error!(Compile, "unknown GLSL.std.450 instruction"))?), &operands[2..])
            }
            Op::ExtInst => bail!(Unsupported, "the shader uses a vendor's extended instruction set"),
            Op::Load => (Kind::Core(Op::Load), &operands[..1]),
            Op::Store => (Kind::Core(Op::Store), &operands[..2]),
            other => (Kind::Core(other), &operands[..]),
        };
        ensure!(Effect::of(kind).is_some(), Unsupported, "the shader uses Op{:?}, which cannot run here", class.opcode);
        let mut inst = Inst {
            kind,
            ty,
            args: ids_of(operands).map(|arg| self.defined(arg)).collect(),
            literals: operands.iter().filter(|operand| operand.id_ref_any().is_none()).map(literal_of).collect(),
            precise: self.module.decoration(original, None, Decoration::NoContraction).is_some(),
        };
        let is_void_reference =
            |&arg: &Id| self.module.is_constant(arg) && is_reference(self.module, self.module.type_of(arg));
        ensure!(!inst.args.iter().any(is_void_reference), Unsupported, "the shader uses an undefined pointer or image");
        if inst.is_access_chain() {
            self.clamp_constant_indices(&mut inst.args);
        }
        out.push(Node::Plain(match inst.is(Op::Store).then(|| self.module.pointee(inst.args[0])) {
            Some((StorageClass::Output, ty)) => Stmt::Set(
                *self.outputs.entry(inst.args[0]).or_insert_with(|| self.module.fresh_value(ty)),
                inst.args[1],
            ),
            _ => Stmt::Let(id, inst),
        }));
        Ok(())
    }
}
