//! The validator, optimiser and disassembler of SPIRV-Tools, behind the checks that keep them quick.

use rspirv::dr::Operand;
use rspirv::spirv::{Decoration, MAGIC_NUMBER, Op, StorageClass};
use spirv_tools::TargetEnv as Env;
use spirv_tools::opt::Passes;

use super::TargetEnv;
use super::native::{self, Recipe};
use super::{Id, Module, id_of, size};
use crate::compiler::limits::SOURCE_BYTES;
use crate::error::{Result, ensure, error};

/// The rules that every module obeys.
const ANY_TARGET: Env = Env::Universal_1_6;
const HEADER_WORDS: usize = 5;

/// Leaves one function in SSA form. None of these passes changes a float result.
const INTO_ONE_FUNCTION: &[Passes] = &[
    Passes::WrapOpKill,
    Passes::DeadBranchElim,
    Passes::MergeReturn,
    Passes::InlineExhaustive,
    Passes::EliminateDeadFunctions,
    Passes::PrivateToLocal,
    Passes::LocalAccessChainConvert,
    Passes::LocalSingleBlockLoadStoreElim,
    // The chains that were converted are still there, and would keep their variables from becoming values.
    Passes::AggressiveDCE,
    Passes::SSARewrite,
    Passes::DeadBranchElim,
    Passes::AggressiveDCE,
];

pub(crate) fn has_magic_number(bytes: &[u8]) -> bool {
    bytes.starts_with(&MAGIC_NUMBER.to_le_bytes()) || bytes.starts_with(&MAGIC_NUMBER.to_be_bytes())
}

/// A binary in either byte order, as words.
pub(crate) fn words_of(bytes: &[u8]) -> Result<Vec<u32>> {
    ensure!(bytes.len() <= SOURCE_BYTES, Limit, "the SPIR-V is larger than {SOURCE_BYTES} bytes");
    let (words, rest) = bytes.as_chunks::<4>();
    ensure!(
        words.is_empty() || has_magic_number(bytes),
        Compile,
        "invalid SPIR-V: it does not start with the magic number"
    );
    let read = if bytes.starts_with(&MAGIC_NUMBER.to_le_bytes()) { u32::from_le_bytes } else { u32::from_be_bytes };
    ensure!(
        rest.is_empty() && words.len() >= HEADER_WORDS,
        Compile,
        "invalid SPIR-V: it is truncated, at {} bytes",
        bytes.len()
    );
    Ok(words.iter().copied().map(read).collect())
}

/// Validates for a target, or else by the rules that all targets share.
pub(crate) fn validate(words: &[u32], target: Option<TargetEnv>) -> Result<()> {
    let rules = target.map_or(Ok(ANY_TARGET), TargetEnv::rules)?;
    let (mut rest, mut last) = (&words[HEADER_WORDS..], Op::Nop as u32);
    let mut instructions = Vec::new();
    while let Some(first) = rest.first().filter(|&first| first >> 16 > 0) {
        let split = rest.split_at_checked((first >> 16) as usize);
        let (instruction, after) =
            split.ok_or_else(|| error!(Compile, "invalid SPIR-V: it is truncated inside an instruction"))?;
        (rest, last) = (after, first & 0xffff);
        instructions.extend(Op::from_u32(last).zip(instruction[1..].split_first()));
    }
    size::check_nesting(instructions.iter().map(|&(opcode, (&id, _))| (opcode, id)))?;
    size::check_structs(instructions.iter().map(|&(opcode, (&id, operands))| (opcode, id, operands)))?;
    let Some(cause) = native::complaint(words, rules)? else { return Ok(()) };
    let hint = if last == Op::FunctionEnd as u32 { "" } else { " (it may be truncated)" };
    let target = target.map_or(String::new(), |target| format!(" for {target}"));
    Err(error!(Compile, "invalid SPIR-V{target}{hint}: {}", cause.trim().lines().next().unwrap_or_default()))
}

/// Reads a valid module, with each group's decorations put on its members, where all our passes look for them.
pub(crate) fn without_decoration_groups(words: &[u32]) -> Result<Module> {
    let module = Module::parse(words)?;
    if module.raw.annotations.iter().all(|annotation| annotation.class.opcode != Op::DecorationGroup) {
        return Ok(module);
    }
    Module::parse(&run(words, Recipe::These(&[Passes::FlattenDecoration]), false)?)
}

pub(crate) fn disassemble(words: &[u32]) -> Result<String> {
    native::disassembled(words, ANY_TARGET)?.ok_or_else(|| error!(Internal, "cannot disassemble a valid module"))
}

/// Gives specialisation constants their default values. Level 2 also lets float arithmetic be simplified.
pub(crate) fn simplify(words: &[u32], level: u8) -> Result<Vec<u32>> {
    let constants = [Passes::FreezeSpecConstantValue, Passes::FoldSpecConstantOpAndComposite];
    let arithmetic =
        INTO_ONE_FUNCTION.iter().chain(&[Passes::Simplification, Passes::RedundancyElimination, Passes::AggressiveDCE]);
    let passes: Vec<_> = constants.iter().chain(arithmetic.filter(|_| level == 2)).copied().collect();
    run(words, Recipe::These(&passes), false)
}

/// Optimises a module that is to be emitted. What it declares stays declared, so callers may still pass it.
pub(crate) fn optimize_keeping_interface(mut module: Module, level: u8) -> Result<Module> {
    if level == 0 {
        return Ok(module);
    }
    size::check(&module)?;
    // The optimiser preserves only variables that have a binding, so the others borrow one.
    let is_unbound = |&id: &Id| {
        module.pointee(id).0 == StorageClass::UniformConstant
            && module.decoration(id, None, Decoration::Binding).is_none()
    };
    let unbound: rustc_hash::FxHashSet<Id> = module.global_variables().filter(is_unbound).collect();
    unbound.iter().for_each(|&id| module.decorate(id, None, Decoration::Binding, Some(0)));
    let passes = [INTO_ONE_FUNCTION, &[Passes::BlockMerge]].concat();
    let words = run(&module.assemble(), if level == 1 { Recipe::These(&passes) } else { Recipe::Performance }, true)?;
    let mut raw = Module::parse(&words)?.raw;
    let binding = Operand::Decoration(Decoration::Binding);
    raw.annotations.retain(|annotation| {
        !(annotation.operands.get(1) == Some(&binding) && unbound.contains(&id_of(&annotation.operands[0])))
    });
    Ok(Module::index(raw))
}

fn run(words: &[u32], recipe: Recipe<'_>, keeps_interface: bool) -> Result<Vec<u32>> {
    let optimized = native::optimized(words, ANY_TARGET, recipe, keeps_interface)?;
    optimized.map_err(|cause| error!(Compile, "cannot optimise the shader: {cause}"))
}
