//! Replaces `continue`, `return`, `discard` and a switch's `break` by flags.
//!
//! The code after a jump is guarded by the jump's flag. Guards follow one another and do not nest, so a thousand early
//! returns are no deeper than one.

use rspirv::spirv::Op;
use rustc_hash::FxHashMap;

use crate::compiler::ir::{Block, Code, Emit, Slot, Stmt};
use crate::compiler::spirv::{Id, Number};

/// The tree while it still has jumps.
pub(super) enum Node {
    Plain(Stmt),
    If(Id, Vec<Node>, Vec<Node>),
    Loop(Vec<Node>),
    Scope(Id, Vec<Node>),
    /// Jumps to the end of the enclosing scope with this id.
    Leave(Id),
}

impl Node {
    /// The first answer that `find` gives for a slot that these nodes set.
    pub(super) fn find_set<T>(nodes: &[Node], find: &mut impl FnMut(Slot) -> Option<T>) -> Option<T> {
        nodes.iter().find_map(|node| match node {
            Node::Plain(Stmt::Set(slot, _)) => find(*slot),
            Node::If(_, then, otherwise) => Self::find_set(then, find).or_else(|| Self::find_set(otherwise, find)),
            Node::Loop(body) | Node::Scope(_, body) => Self::find_set(body, find),
            _ => None,
        })
    }
}

pub(super) fn remove_jumps(nodes: Vec<Node>, code: &mut Code<'_>) {
    Jumps::default().sequence(nodes, &[], code);
}

#[derive(Default)]
struct Jumps {
    flags: FxHashMap<Id, Slot>,
    /// The scopes that were opened inside the innermost loop.
    inside_loop: Vec<Id>,
    /// The scopes outside the innermost loop that were left from within it.
    left_loop: Vec<Id>,
}

impl Jumps {
    /// Appends `nodes`, and returns the scopes that control may be leaving when it reaches their end.
    /// `ending` lists the scopes that end right after them, which are left with no flag.
    fn sequence(&mut self, mut nodes: Vec<Node>, ending: &[Id], code: &mut Code<'_>) -> Vec<Id> {
        // Nothing runs after a jump, and a jump to where control goes anyway is none.
        if let Some(jump) = nodes.iter().position(|node| matches!(node, Node::Leave(_) | Node::Plain(Stmt::Break))) {
            let is_idle = matches!(nodes[jump], Node::Leave(scope) if ending.contains(&scope));
            nodes.truncate(jump + usize::from(!is_idle));
        }
        let mut leaving = Vec::new();
        let mut nodes = nodes.into_iter().peekable();
        while nodes.peek().is_some() {
            let guard = self.any_flag(&leaving, code);
            let run = code.nested(|code| {
                while let Some(node) = nodes.next() {
                    let left = self.node(node, if nodes.peek().is_none() { ending } else { &[] }, code);
                    // So too after a scope that always jumps out of the loop, as a function that only discards does.
                    if matches!(code.block.last(), Some(Stmt::Break)) {
                        nodes.by_ref().for_each(drop);
                    }
                    if !left.is_empty() {
                        return add_new(&mut leaving, left);
                    }
                }
            });
            match guard {
                Some(has_left) => code.block.push(Stmt::If(has_left, Block::new(), run)),
                None => code.block.extend(run),
            }
        }
        leaving
    }

    fn any_flag(&self, scopes: &[Id], code: &mut Code<'_>) -> Option<Id> {
        let flags: Vec<Id> = scopes.iter().map(|scope| code.get(self.flags[scope])).collect();
        flags.into_iter().reduce(|a, b| code.like(Op::LogicalOr, &[a, b]))
    }

    fn node(&mut self, node: Node, ending: &[Id], code: &mut Code<'_>) -> Vec<Id> {
        let mut left = Vec::new();
        match node {
            Node::Plain(stmt) => code.block.push(stmt),
            Node::If(condition, then, otherwise) => {
                let [then, otherwise] = [then, otherwise]
                    .map(|arm| code.nested(|code| add_new(&mut left, self.sequence(arm, ending, code))));
                code.block.push(Stmt::If(condition, then, otherwise));
            }
            Node::Scope(scope, nodes) => {
                self.inside_loop.push(scope);
                let body = code.nested(|code| left = self.sequence(nodes, &[ending, &[scope]].concat(), code));
                self.inside_loop.pop();
                if let Some(flag) = self.flags.remove(&scope) {
                    let no = code.module.bool(false);
                    code.set(flag, no);
                }
                code.block.extend(body);
                left.retain(|other| *other != scope);
            }
            Node::Loop(nodes) => {
                let outer = (std::mem::take(&mut self.inside_loop), std::mem::take(&mut self.left_loop));
                let body = code.nested(|code| _ = self.sequence(nodes, &[], code));
                code.block.push(Stmt::Loop(body));
                self.inside_loop = outer.0;
                let beyond: Vec<Id>;
                (left, beyond) = std::mem::replace(&mut self.left_loop, outer.1)
                    .into_iter()
                    .partition(|scope| self.inside_loop.contains(scope));
                if let Some(has_left) = self.any_flag(&beyond, code) {
                    code.break_if(has_left);
                }
                add_new(&mut self.left_loop, beyond);
            }
            Node::Leave(scope) => {
                let (yes, ty) = (code.module.bool(true), code.module.number_type(Number::Bool, 1));
                let flag = *self.flags.entry(scope).or_insert_with(|| code.module.fresh_value(ty));
                code.set(flag, yes);
                if self.inside_loop.contains(&scope) {
                    left.push(scope);
                } else {
                    code.block.push(Stmt::Break);
                    add_new(&mut self.left_loop, vec![scope]);
                }
            }
        }
        left
    }
}

fn add_new(scopes: &mut Vec<Id>, more: Vec<Id>) {
    for scope in more {
        if !scopes.contains(&scope) {
            scopes.push(scope);
        }
    }
}
