//! The structured form that all passes share.
//!
//! A kernel is one [`Block`]. Its only control flow is `If`, `Loop` and `Break`. A value is assigned once and is
//! visible to the end of the block that defines it, nested blocks included. Whatever must leave a block, or reach a
//! loop's next turn, travels in a *slot*: a variable that is only ever read and written whole.
//!
//! [`structure`] builds the tree from SPIR-V's graph of blocks, and [`flatten`] turns it back.

mod aggregates;
mod code;
mod dead_code;
mod effects;
mod flatten;
mod graph;
mod jumps;
mod outputs;
mod scopes;
mod structure;
mod tables;
mod variables;

use rspirv::spirv::{GlslStd450Op, Op, StorageClass};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub(crate) use self::code::{Code, Emit};
pub(crate) use self::dead_code::remove_dead_code;
pub(crate) use self::effects::{Effect, is_between};
pub(crate) use self::flatten::flatten;
pub(crate) use self::graph::Graph;
pub(crate) use self::structure::structure;
pub(crate) use self::tables::Tables;
pub(crate) use self::variables::is_private_global;
use super::spirv::{Id, Module};

pub(crate) type Block = Vec<Stmt>;

/// A slot is named by an id that has the type of its contents.
pub(crate) type Slot = Id;

#[derive(Clone, Debug)]
pub(crate) enum Stmt {
    /// Computes a value. The id is 0 for an instruction that has no result.
    Let(Id, Inst),
    Get(Id, Slot),
    Set(Slot, Id),
    If(Id, Block, Block),
    Loop(Block),
    Break,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    Core(Op),
    Glsl(GlslStd450Op),
    /// The current cell's coordinate on this axis, given that of the invocation's first cell.
    Cell(usize),
    /// The cell that a float coordinate lies in: `floor`, as an `int` that saturates at [`Kind::FAR`]. Unless the array
    /// `repeats`, any cell will do that is outside it on the same side.
    CellOf {
        repeats: bool,
    },
    /// An `int` that is zero, which no compiler can know.
    HiddenZero,
    /// A scalar as it is, but such that a driver cannot fold it.
    Hidden,
    /// A read of an input at two integer coordinates. Unless `clamped`, the value outside the array is arbitrary.
    Texel {
        input: usize,
        clamped: bool,
    },
}

impl Kind {
    /// Beyond any array, and small enough that sums of such coordinates do not overflow.
    pub(crate) const FAR: i32 = 1 << 24;
}

impl From<Op> for Kind {
    fn from(op: Op) -> Self {
        Self::Core(op)
    }
}

impl From<GlslStd450Op> for Kind {
    fn from(op: GlslStd450Op) -> Self {
        Self::Glsl(op)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Inst {
    pub(crate) kind: Kind,
    /// The type of the result, or 0 if there is none.
    pub(crate) ty: Id,
    pub(crate) args: SmallVec<[Id; 4]>,
    /// The operands that are not ids.
    pub(crate) literals: SmallVec<[u32; 2]>,
    /// Whether the user forbids fusing it.
    pub(crate) precise: bool,
}

impl Inst {
    pub(crate) fn new(kind: impl Into<Kind>, ty: Id, args: &[Id]) -> Self {
        Self { kind: kind.into(), ty, args: args.into(), literals: SmallVec::new(), precise: false }
    }

    /// Declares a local, whose pointer has this type.
    pub(crate) fn variable(ty: Id) -> Self {
        Self::new(Op::Variable, ty, &[]).with_literals(&[StorageClass::Function as u32])
    }

    pub(crate) fn with_literals(self, literals: &[u32]) -> Self {
        Self { literals: literals.into(), ..self }
    }

    pub(crate) fn is(&self, op: Op) -> bool {
        self.kind == Kind::Core(op)
    }

    pub(crate) fn is_access_chain(&self) -> bool {
        self.is(Op::AccessChain) || self.is(Op::InBoundsAccessChain)
    }

    pub(crate) fn is_atomic(&self) -> bool {
        matches!(self.kind, Kind::Core(op) if effects::is_atomic(op))
    }

    /// Whether it reads cells of an input array.
    pub(crate) fn reads_input(&self) -> bool {
        match self.kind {
            Kind::Core(op) => is_between(op, Op::ImageSampleImplicitLod, Op::ImageGather),
            other => matches!(other, Kind::Texel { .. }),
        }
    }

    pub(crate) fn effect(&self) -> Effect {
        Effect::of(self.kind).expect("only known instructions enter the tree")
    }

    /// Whether it is needed even if its result is not.
    pub(crate) fn has_effect(&self) -> bool {
        self.effect() == Effect::Write
    }

    /// The storage class that it loads from, if it is a load.
    pub(crate) fn loads_from(&self, module: &Module) -> Option<StorageClass> {
        self.is(Op::Load).then(|| module.pointee(self.args[0]).0)
    }
}

/// A kernel's body, and where its results are when the body ends.
pub(crate) struct Body {
    pub(crate) block: Block,
    /// The slot of each output variable.
    pub(crate) outputs: FxHashMap<Id, Slot>,
    /// The slot that says whether the cell was discarded, if it can be.
    pub(crate) discarded: Option<Slot>,
    /// For each output variable, the slot that says whether the shader's own code wrote it.
    pub(crate) written: FxHashMap<Id, Slot>,
    pub(crate) tables: Tables,
}

impl Body {
    /// The slots that are read after the block. Only a checked program asks what was written.
    pub(crate) fn results(&self, is_checked: bool) -> Vec<Slot> {
        let written = self.written.values().filter(|_| is_checked);
        let mut results: Vec<Slot> = self.outputs.values().chain(written).copied().chain(self.discarded).collect();
        results.sort_unstable();
        results
    }
}

/// Calls `visit` on every statement, outer ones first.
pub(crate) fn walk<'a>(block: &'a [Stmt], visit: &mut impl FnMut(&'a Stmt)) {
    for stmt in block {
        visit(stmt);
        match stmt {
            Stmt::If(_, then, otherwise) => {
                walk(then, visit);
                walk(otherwise, visit);
            }
            Stmt::Loop(body) => walk(body, visit),
            _ => {}
        }
    }
}

/// Whether any statement, at any depth, passes the test.
pub(crate) fn contains(block: &[Stmt], mut test: impl FnMut(&Stmt) -> bool) -> bool {
    let mut found = false;
    walk(block, &mut |stmt| found = found || test(stmt));
    found
}

pub(crate) fn has_loop(block: &[Stmt]) -> bool {
    contains(block, |stmt| matches!(stmt, Stmt::Loop(_)))
}

/// Whether the block can leave the loop around it.
pub(crate) fn breaks(block: &[Stmt]) -> bool {
    block.iter().any(|stmt| match stmt {
        Stmt::If(_, then, otherwise) => breaks(then) || breaks(otherwise),
        other => matches!(other, Stmt::Break),
    })
}

/// How deeply `If`s and `Loop`s are nested.
pub(crate) fn depth(block: &[Stmt]) -> usize {
    let depths = block.iter().map(|stmt| match stmt {
        Stmt::If(_, then, otherwise) => 1 + depth(then).max(depth(otherwise)),
        Stmt::Loop(body) => 1 + depth(body),
        _ => 0,
    });
    depths.max().unwrap_or(0)
}

/// The instruction behind each value.
pub(crate) struct Definitions(FxHashMap<Id, Inst>);

impl Definitions {
    /// Collects those that make pointers and images, which are the ones that passes follow back.
    pub(crate) fn of_references(block: &[Stmt], module: &Module) -> Self {
        let mut definitions = FxHashMap::default();
        walk(block, &mut |stmt| match stmt {
            Stmt::Let(id, inst) if scopes::is_reference(module, inst.ty) => _ = definitions.insert(*id, inst.clone()),
            _ => {}
        });
        Self(definitions)
    }

    /// The variable that a pointer or image comes from, and the indices that lead to it.
    pub(crate) fn trace(&self, reference: Id) -> (Id, Vec<Id>) {
        let Some(inst) = self.0.get(&reference).filter(|inst| !inst.is(Op::Variable)) else {
            return (reference, Vec::new());
        };
        let (variable, mut indices) = self.trace(inst.args[0]);
        if inst.is_access_chain() {
            indices.extend(&inst.args[1..]);
        }
        (variable, indices)
    }
}
