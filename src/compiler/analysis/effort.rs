//! Refuses code that a driver cannot take, or would take minutes to compile.
//!
//! A driver's time grows about with the square of a shader's size. It cannot be interrupted, so it is estimated. The
//! weights and limits are set so that the largest shader takes under two minutes, on llvmpipe 22 and on an H100's host.

use rspirv::spirv::{GlslStd450Op as Glsl, Op, StorageClass};

use super::loops::counted_loops;
use crate::compiler::ir::{self, Inst, Kind, Stmt};
use crate::compiler::spirv::{Id, Module};
use crate::compiler::target::Target;
use crate::error::{Result, ensure};

const MAX_STEPS: usize = 100_000;
/// A variant with several cells is not worth a longer wait than these give.
const MAX_TUNED_STEPS: usize = 30_000;
const MAX_TUNED_INSTRUCTIONS: usize = 12_000;
/// Where all loops count down one limit, LLVM's time grows with nearly the fourth power of their number.
const MAX_OPEN_LOOPS: usize = 72;

/// The steps of each kind of statement, for each component of its result.
struct Weights {
    arithmetic: usize,
    /// A function such as `sin`, or an integer division.
    function: usize,
    /// An access to a buffer, to shared memory, or to an array at a run-time index.
    memory: usize,
    /// These two do not depend on the components.
    read: usize,
    branch: usize,
    /// For each word of a local variable that stays in memory.
    variable: usize,
}

const ON_A_GPU: Weights = Weights { arithmetic: 1, function: 2, memory: 16, read: 4, branch: 8, variable: 0 };
/// llvmpipe writes out a polynomial for each function, and a loop over the lanes for each access.
const ON_A_CPU: Weights = Weights { arithmetic: 2, function: 36, memory: 54, read: 10, branch: 8, variable: 1 };

/// Returns the number of instructions.
pub(crate) fn check(block: &[Stmt], module: &Module, target: &Target, has_one_cell: bool) -> Result<usize> {
    let (depth, limit, mut instructions) = (ir::depth(block), target.max_nesting, 0);
    ensure!(depth <= limit, Limit, "branches and loops are nested {depth} deep, and this device runs only {limit}");
    ir::walk(block, &mut |stmt| instructions += usize::from(matches!(stmt, Stmt::Let(..))));
    let steps = steps(block, module, if target.compiles_slowly { &ON_A_CPU } else { &ON_A_GPU });
    let loops = if target.cuts_loops { counted_loops(block, module) } else { Vec::new() };
    let loops = loops.iter().filter(|counted| counted.as_ref().is_none_or(|counted| counted.values.is_none())).count();

    let is_worth_tuning =
        instructions <= MAX_TUNED_INSTRUCTIONS && steps <= MAX_TUNED_STEPS && loops <= MAX_OPEN_LOOPS / 3;
    ensure!(has_one_cell || is_worth_tuning, Limit, "the variant has too many instructions");
    ensure!(
        steps <= MAX_STEPS,
        Limit,
        "the driver would take minutes to compile the shader: with every call inlined it has {steps} steps, and at \
         most {MAX_STEPS} are allowed. Put code that repeats into a loop"
    );
    ensure!(
        loops <= MAX_OPEN_LOOPS,
        Limit,
        "the driver would take minutes to compile the shader: with every call inlined it has {loops} loops of no fixed \
         length, and at most {MAX_OPEN_LOOPS} are allowed"
    );
    Ok(instructions)
}

/// About the instructions that a GPU runs for the block, without its reads.
pub(crate) fn operations(block: &[Stmt], module: &Module) -> usize {
    steps(block, module, &Weights { function: 6, read: 0, branch: 1, ..ON_A_GPU })
}

fn steps(block: &[Stmt], module: &Module, weights: &Weights) -> usize {
    let (definitions, mut steps) = (ir::Definitions::of_references(block, module), 0);
    let is_in_memory = |pointer: Id| match module.pointee(pointer).0 {
        StorageClass::Function | StorageClass::Private | StorageClass::UniformConstant => {
            definitions.trace(pointer).1.iter().any(|&index| !module.is_constant(index))
        }
        class => !matches!(class, StorageClass::Input | StorageClass::Output),
    };
    ir::walk(block, &mut |stmt| {
        steps += match stmt {
            Stmt::If(..) | Stmt::Loop(_) => weights.branch,
            Stmt::Let(_, inst) if inst.reads_input() => weights.read,
            Stmt::Let(id, inst) if inst.is(Op::Variable) => {
                weights.variable * module.scalar_count(module.pointee(*id).1) as usize
            }
            Stmt::Let(_, inst) if inst.is_load_or_store() || inst.is_atomic() => {
                let words = module.scalar_count(module.pointee(inst.args[0]).1) as usize;
                words * if is_in_memory(inst.args[0]) { weights.memory } else { 1 }
            }
            Stmt::Let(_, inst) if inst.ty != 0 => weight(inst, weights) * module.scalar_count(inst.ty) as usize,
            _ => 0,
        }
    });
    steps
}

fn weight(inst: &Inst, weights: &Weights) -> usize {
    match inst.kind {
        Kind::Core(Op::CompositeConstruct | Op::CompositeExtract | Op::CompositeInsert | Op::Bitcast) => 0,
        Kind::Core(Op::UDiv | Op::UMod | Op::SDiv | Op::SRem) => weights.function,
        Kind::Glsl(op) if (Glsl::Sin as u32..=Glsl::Log2 as u32).contains(&(op as u32)) => weights.function,
        _ => weights.arithmetic,
    }
}
