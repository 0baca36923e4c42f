//! Statements and instructions.

use rspirv::spirv::{GlslStd450Op, Op, StorageClass};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::cell::{CellType, Edge};
use crate::compiler::spirv::{Id, Module};

pub(crate) type Block = Vec<Stmt>;

/// A scalar for each axis: a column, a row, and in a volume a slice.
pub(crate) type Coordinates = SmallVec<[Id; 3]>;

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
    /// The cell's coordinate on this axis. Once it is scheduled, it takes that of the invocation's first cell.
    /// Only a cell of a volume has one on axis 2.
    Cell(usize),
    /// How far the cell lies from its invocation's first, on this axis.
    Place(usize),
    /// A column that differs between invocations, and that all the cells of one share.
    SharedColumn,
    /// The cell that a float coordinate lies in: `floor`, as an `int` that saturates at [`Kind::FAR`]. Unless the array
    /// `repeats`, any cell will do that is outside it on the same side.
    CellOf {
        repeats: bool,
    },
    Parameter(Parameter),
    /// A scalar as it is, but such that a driver cannot fold it.
    Hidden,
    /// A read of an input. It takes an integer for each of the input's axes, a level, and whether its result will be
    /// used. Unless it `may_stray`, a checked program reports it if it is outside the array.
    Read {
        input: usize,
        edge: Edge,
        may_stray: bool,
    },
    /// A read at a fixed distance from the cell, of an array of the destination's size. It takes nothing.
    Near {
        input: usize,
        reach: Reach,
    },
    /// A read whose edge rule has been spelled out. It takes an integer for each of the input's axes.
    Texel {
        input: usize,
        axes: [Axis; 3],
    },
    /// `textureQueryLod` on this input.
    LevelOfDetail(usize),
    /// Stores four components to the bound output with this index. Once it is scheduled, it also takes the cell.
    Write {
        output: u32,
        cell: CellType,
    },
    /// The cell stores nothing.
    Discard,
    /// Waits until the whole work group has written its shared memory.
    Barrier,
    /// Offers a scalar to the other invocations. It also takes the shared memory, and the invocation's column and row.
    Share(Rim),
    /// The same scalar as another cell of the tile has it. It takes what its `Share` took, unless that cell is in the
    /// same invocation.
    Borrow(Rim, Reach),
}

/// By axis, how far a read lies from the cell, and what it gives outside the array.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Reach {
    pub(crate) offset: [i8; 3],
    pub(crate) edges: [Edge; 3],
}

impl Reach {
    /// How many cells at the array's edge stand in for those that the read can reach beyond it.
    pub(crate) fn turned_back(self, axis: usize) -> u8 {
        let distance = self.offset[axis].unsigned_abs();
        match self.edges[axis] {
            Edge::Clamp => distance.min(1),
            Edge::Mirror => distance,
            Edge::Reflect101 => distance + distance.min(1),
            _ => 0,
        }
    }
}

/// The cells along the sides of an invocation's block that others read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Rim {
    /// Their first word in shared memory.
    pub(crate) start: u32,
    /// By axis, at the low side and at the high one.
    pub(crate) depths: [[u8; 2]; 2],
}

/// One coordinate of a texel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Axis {
    /// It is added to the instruction's argument.
    pub(crate) offset: i32,
    /// Otherwise the value outside the array is arbitrary.
    pub(crate) is_clamped: bool,
    /// Whether it is known to lie within a few times [`Kind::FAR`] of the array.
    pub(crate) is_near: bool,
}

/// A value that the library sets for each launch. All are `int`s but the reciprocals and the spacings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Parameter {
    /// By axis: the box's first coordinate, and the one after its last.
    BoxStart(usize),
    BoxEnd(usize),
    /// By axis: the cell that is stored first in the outputs.
    Shift(usize),
    /// Always zero, which no compiler can know.
    Zero,
    /// A bit for each bound output whose fourth component must be stored as 1.
    PaddedOutputs,
    /// The rows of the destination.
    Height,
    /// By axis: one over the size of the destination.
    Spacing(usize),
    /// How often a fused launch repeats its steps.
    Turns,
    /// The cells at one side of its tiles that are not stored.
    Margin {
        axis: usize,
        side: usize,
    },
    Size {
        input: usize,
        axis: usize,
    },
    /// One over the size of a slice.
    Reciprocal {
        input: usize,
        axis: usize,
    },
    /// Whether this input has fewer than four components.
    LacksAlpha(usize),
    /// This counter's place in the state buffer.
    Counter(usize),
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

    /// Those of the cell that a `Read` or a `Texel` reads, or that a scheduled `Write` stores.
    pub(crate) fn coordinates(&self) -> &[Id] {
        match self.kind {
            Kind::Read { .. } => &self.args[..self.args.len() - 2],
            Kind::Write { .. } => &self.args[1..],
            _ => &self.args,
        }
    }

    pub(crate) fn is_access_chain(&self) -> bool {
        self.is(Op::AccessChain) || self.is(Op::InBoundsAccessChain)
    }

    pub(crate) fn is_load_or_store(&self) -> bool {
        self.is(Op::Load) || self.is(Op::Store)
    }

    /// The storage class that it loads from, if it is a load.
    pub(crate) fn loads_from(&self, module: &Module) -> Option<StorageClass> {
        self.is(Op::Load).then(|| module.pointee(self.args[0]).0)
    }

    pub(crate) fn uses_shared_memory(&self, module: &Module) -> bool {
        self.is_load_or_store() && module.pointee(self.args[0]).0 == StorageClass::Workgroup
    }

    /// Whether it loads what no launch can change.
    pub(crate) fn loads_a_constant(&self, module: &Module) -> bool {
        use StorageClass::*;
        matches!(self.loads_from(module), Some(UniformConstant | Input | PushConstant))
    }
}

/// Each variable that is never written, with its constant.
pub(crate) type Tables = FxHashMap<Id, Id>;

/// What goes with a kernel's block: where its results are when it ends, and its tables.
#[derive(Default)]
pub(crate) struct Body {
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

/// Whether any instruction does.
pub(crate) fn has_instruction(block: &[Stmt], mut test: impl FnMut(&Inst) -> bool) -> bool {
    contains(block, |stmt| matches!(stmt, Stmt::Let(_, inst) if test(inst)))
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

/// The slots that any of these blocks sets.
pub(crate) fn assigned(blocks: &[&[Stmt]]) -> Vec<Slot> {
    let mut slots = Vec::new();
    for block in blocks {
        walk(block, &mut |stmt| slots.extend(if let Stmt::Set(slot, _) = stmt { Some(*slot) } else { None }));
    }
    slots.sort_unstable();
    slots.dedup();
    slots
}

/// Calls `visit` on each value that an instruction or a slot takes, with its component if only that is taken.
pub(crate) fn walk_uses(block: &[Stmt], mut visit: impl FnMut(Id, Option<u32>)) {
    walk(block, &mut |stmt| match stmt {
        Stmt::Let(_, inst) if inst.is(Op::CompositeExtract) => visit(inst.args[0], Some(inst.literals[0])),
        Stmt::Let(_, inst) => inst.args.iter().for_each(|&arg| visit(arg, None)),
        Stmt::Set(_, value) => visit(*value, None),
        _ => {}
    });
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
