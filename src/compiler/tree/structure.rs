//! From SPIR-V's graph of blocks to the tree. Each phi becomes a slot that is set on the edges that lead to it.

use rspirv::dr::{self, Instruction, Operand};
use rspirv::spirv::{Decoration, GlslStd450Op, Op, StorageClass};
use rustc_hash::FxHashMap;

use super::jumps::{Node, remove_jumps};
use super::{Body, Code, Emit, Inst, Kind, Slot, Stmt, scopes};
use crate::compiler::spirv::{Id, Module, Number, id_of, ids_of, literal_of};
use crate::error::{Result, bail, error};

/// Takes the entry point, into which all calls were inlined, out of the module.
pub(crate) fn structure(module: &mut Module) -> Result<Body> {
    let entry = module.entry_function();
    let blocks = std::mem::take(&mut module.raw.functions[entry].blocks);
    let kernel = module.fresh_id();
    let mut graph = Graph {
        blocks: blocks.iter().map(|block| (label(block), block)).collect(),
        glsl: module.glsl_instruction_set(),
        module,
        kernel,
        exits: FxHashMap::default(),
        phis: FxHashMap::default(),
        edges: FxHashMap::default(),
        outputs: FxHashMap::default(),
        discarded: None,
    };
    graph.find_phis(&blocks);
    let mut nodes = Vec::new();
    graph.follow(label(&blocks[0]), &mut nodes)?;

    let Graph { module, outputs, discarded, .. } = graph;
    let mut code = Code::new(module);
    let mut results: Vec<Slot> = outputs.values().copied().chain(discarded).collect();
    results.sort_unstable();
    for slot in results {
        let zero = code.module.zero(code.module.type_of(slot));
        code.set(slot, zero);
    }
    remove_jumps(vec![Node::Scope(kernel, nodes)], &mut code);
    let block = scopes::keep_values_in_scope(code.block, module);
    Ok(Body { block, outputs, discarded })
}

fn label(block: &dr::Block) -> Id {
    block.label_id().expect("a block has a label")
}

/// What a branch to a label means inside the constructs that are open.
#[derive(Clone, Copy)]
enum Exit {
    Leave(Id),
    Break,
    /// Falls through from one case to another: sets the slot that enters it, and leaves the scope.
    Fall(Slot, Id),
}

struct Graph<'a> {
    module: &'a mut Module,
    blocks: FxHashMap<Id, &'a dr::Block>,
    glsl: Id,
    /// The scope that `return` and `discard` leave.
    kernel: Id,
    exits: FxHashMap<Id, Exit>,
    phis: FxHashMap<Id, Slot>,
    /// The slots to set, and their values, when going from one label to another.
    edges: FxHashMap<(Id, Id), Vec<(Slot, Id)>>,
    outputs: FxHashMap<Id, Slot>,
    discarded: Option<Slot>,
}

impl Graph<'_> {
    fn find_phis(&mut self, blocks: &[dr::Block]) {
        for block in blocks {
            for phi in block.instructions.iter().filter(|i| i.class.opcode == Op::Phi) {
                let slot = self.module.fresh_value(phi.result_type.expect("a phi has a type"));
                self.phis.insert(phi.result_id.expect("a phi has an id"), slot);
                for pair in phi.operands.chunks(2) {
                    let value = self.defined(id_of(&pair[0]));
                    self.edges.entry((id_of(&pair[1]), label(block))).or_default().push((slot, value));
                }
            }
        }
    }

    /// An undefined value reads as zero, so that every variant agrees on it.
    fn defined(&mut self, id: Id) -> Id {
        match self.module.global(id) {
            Some(global) if global.class.opcode == Op::Undef => self.module.zero(self.module.type_of(id)),
            _ => id,
        }
    }

    /// Appends the code from `start` up to the branch that leaves the innermost open construct.
    fn follow(&mut self, start: Id, out: &mut Vec<Node>) -> Result<()> {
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

    /// Runs `build` with `label` standing for `exit`.
    fn with_exit<T>(&mut self, label: Id, exit: Exit, build: impl FnOnce(&mut Self) -> T) -> T {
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
        let body = self.with_exit(merge, Exit::Break, |graph| {
            let mut first = Vec::new();
            graph.with_exit(continuing, Exit::Leave(before_continuing), |graph| {
                match graph.block(header, &mut first)? {
                    Some(next) => graph.follow(next, &mut first),
                    None => Ok(()),
                }
            })?;
            let mut body = vec![Node::Scope(before_continuing, first)];
            if continuing != header {
                graph.with_exit(header, Exit::Leave(turn), |graph| graph.follow(continuing, &mut body))?;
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
                let [then, otherwise] =
                    self.with_exit(merge, Exit::Leave(scope), |graph| [1, 2].map(|i| graph.arm(at, operand(i))));
                out.push(Node::Scope(scope, vec![Node::If(self.defined(operand(0)), then?, otherwise?)]));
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
            (Op::Return, _) => {
                out.push(Node::Leave(self.kernel));
                Ok(None)
            }
            (Op::Unreachable, _) => Ok(None),
            (other, _) => bail!(Unsupported, "Op{other:?} cannot end a block here"),
        }
    }

    fn arm(&mut self, from: Id, to: Id) -> Result<Vec<Node>> {
        let mut nodes = Vec::new();
        if let Some(next) = self.edge(from, to, &mut nodes) {
            self.follow(next, &mut nodes)?;
        }
        Ok(nodes)
    }

    fn set_phis(&self, from: Id, to: Id, out: &mut Vec<Node>) {
        let sets = self.edges.get(&(from, to)).into_iter().flatten();
        out.extend(sets.map(|&(slot, value)| Node::Plain(Stmt::Set(slot, value))));
    }

    fn edge(&mut self, from: Id, to: Id, out: &mut Vec<Node>) -> Option<Id> {
        self.set_phis(from, to, out);
        self.enter(to, out)
    }

    /// Returns `label` if the code simply goes on there. Otherwise appends the jump.
    fn enter(&mut self, label: Id, out: &mut Vec<Node>) -> Option<Id> {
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

    /// A switch becomes a flat run of `If`s, each on a slot that says whether its case is entered.
    fn switch(&mut self, at: Id, operands: &[Operand], merge: Id, out: &mut Vec<Node>) -> Result<()> {
        let (selector, default) = (self.defined(id_of(&operands[0])), id_of(&operands[1]));
        let mut code = Code::new(self.module);
        let never = code.module.bool(false);
        let (mut cases, mut any) = (Vec::<(Id, Id)>::new(), never);
        for pair in operands[2..].chunks(2) {
            let value = code.module.intern(Op::Constant, Some(code.module.type_of(selector)), vec![pair[0].clone()]);
            let hit = code.scalar(Op::IEqual, Number::Bool, &[selector, value]);
            any = code.like(Op::LogicalOr, &[any, hit]);
            cases.push((id_of(&pair[1]), hit));
        }
        cases.push((default, code.like(Op::LogicalNot, &[any])));
        let (mut targets, mut hits) = (Vec::new(), FxHashMap::default());
        for (target, hit) in cases {
            let earlier = hits.get(&target).copied();
            targets.extend(earlier.is_none().then_some(target));
            hits.insert(target, earlier.map_or(hit, |earlier| code.like(Op::LogicalOr, &[earlier, hit])));
        }
        let entered: FxHashMap<Id, Slot> = targets.iter().map(|target| (*target, code.slot(hits[target]))).collect();
        out.extend(code.block.into_iter().map(Node::Plain));

        // A target that is not a case of its own, such as the merge block, keeps the meaning that it has.
        let scope = self.module.fresh_id();
        let own: Vec<Id> = targets.iter().copied().filter(|t| *t != merge && !self.exits.contains_key(t)).collect();
        self.exits.extend(own.iter().map(|target| (*target, Exit::Fall(entered[target], scope))));
        let mut bodies = Vec::new();
        for &target in &targets {
            let (mut sets, mut body) = (Vec::new(), Vec::new());
            self.set_phis(at, target, &mut sets);
            out.push(Node::If(hits[&target], sets, Vec::new()));
            self.with_exit(merge, Exit::Leave(scope), |graph| match graph.exits[&target] {
                Exit::Fall(slot, _) if slot == entered[&target] => graph.follow(target, &mut body),
                _ => graph.enter(target, &mut body).map_or(Ok(()), |next| graph.follow(next, &mut body)),
            })?;
            bodies.push((entered[&target], body));
        }
        own.iter().for_each(|target| _ = self.exits.remove(target));
        for (slot, body) in in_fall_through_order(bodies) {
            let is_entered = self.module.fresh_value(self.module.type_of(slot));
            out.push(Node::Plain(Stmt::Get(is_entered, slot)));
            out.push(Node::Scope(scope, vec![Node::If(is_entered, body, Vec::new())]));
        }
        Ok(())
    }

    fn discard(&mut self, out: &mut Vec<Node>) {
        let yes = self.module.bool(true);
        let slot = *self.discarded.get_or_insert_with(|| self.module.fresh_value(self.module.type_of(yes)));
        out.extend([Node::Plain(Stmt::Set(slot, yes)), Node::Leave(self.kernel)]);
    }

    fn instruction(&mut self, instruction: &Instruction, out: &mut Vec<Node>) -> Result<()> {
        let Instruction { class, result_type, result_id, operands } = instruction;
        let (id, ty) = (result_id.unwrap_or(0), result_type.unwrap_or(0));
        let (kind, operands) = match class.opcode {
            Op::LoopMerge | Op::SelectionMerge | Op::Line | Op::NoLine | Op::Nop => return Ok(()),
            // The only calls that survive inlining are to the function that wraps `OpKill`.
            Op::FunctionCall | Op::DemoteToHelperInvocation => return Ok(self.discard(out)),
            Op::Phi => return Ok(out.push(Node::Plain(Stmt::Get(id, self.phis[&id])))),
            Op::Undef => (Kind::Core(Op::CopyObject), &[Operand::IdRef(self.module.zero(ty))][..]),
            Op::ExtInst if id_of(&operands[0]) == self.glsl => {
                let op = GlslStd450Op::from_u32(literal_of(&operands[1]));
                (Kind::Glsl(op.ok_or_else(|| error!(Compile, "unknown GLSL.std.450 instruction"))?), &operands[2..])
            }
            Op::ExtInst => bail!(Unsupported, "the shader uses a vendor's extended instruction set"),
            Op::Load => (Kind::Core(Op::Load), &operands[..1]),
            Op::Store => (Kind::Core(Op::Store), &operands[..2]),
            other => (Kind::Core(other), &operands[..]),
        };
        let inst = Inst {
            kind,
            ty,
            args: ids_of(operands).map(|arg| self.defined(arg)).collect(),
            literals: operands.iter().filter(|operand| operand.id_ref_any().is_none()).map(literal_of).collect(),
            precise: self.module.decoration(id, None, Decoration::NoContraction).is_some(),
        };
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

/// Orders cases so that each comes before the one that it falls into.
fn in_fall_through_order(cases: Vec<(Slot, Vec<Node>)>) -> Vec<(Slot, Vec<Node>)> {
    let places: FxHashMap<Slot, usize> = cases.iter().enumerate().map(|(place, case)| (case.0, place)).collect();
    let falls_into: Vec<Option<usize>> =
        cases.iter().map(|(_, body)| Node::find_set(body, &mut |slot| places.get(&slot).copied())).collect();
    let mut is_head = vec![true; cases.len()];
    falls_into.iter().flatten().for_each(|&place| is_head[place] = false);
    let mut cases: Vec<_> = cases.into_iter().map(Some).collect();
    let heads = (0..cases.len()).filter(|&place| is_head[place]);
    let order = heads.flat_map(|head| std::iter::successors(Some(head), |&place| falls_into[place]));
    order.filter_map(|place| cases[place].take()).collect()
}
