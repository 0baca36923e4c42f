//! The validator, optimiser and disassembler of SPIRV-Tools, behind the checks that keep them quick.

use rspirv::dr::Operand;
use rspirv::spirv::{Decoration, MAGIC_NUMBER, Op, StorageClass};
use spirv_tools::TargetEnv as Env;
use spirv_tools::assembler::{Assembler, DisassembleOptions};
use spirv_tools::error::Message;
use spirv_tools::opt::{Optimizer, Options, Passes};
use spirv_tools::val::Validator;

use super::{Id, Module, id_of, size};
use crate::compiler::TargetEnv;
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
    spirv_tools::val::create(Some(rules)).validate(words, None).map_err(|cause| {
        let cause = cause.diagnostic.map_or_else(|| cause.inner.to_string(), |diagnostic| diagnostic.message);
        let hint = if last == Op::FunctionEnd as u32 { "" } else { " (it may be truncated)" };
        error!(
            Compile,
            "invalid SPIR-V{}{hint}: {}",
            target.map_or(String::new(), |target| format!(" for {target}")),
            cause.trim()
        )
    })
}

/// Reads a valid module, with each group's decorations put on its members, where all our passes look for them.
pub(crate) fn without_decoration_groups(words: &[u32]) -> Result<Module> {
    let module = Module::parse(words)?;
    if module.raw.annotations.iter().all(|annotation| annotation.class.opcode != Op::DecorationGroup) {
        return Ok(module);
    }
    Module::parse(&run(words, None, |optimizer| _ = optimizer.register_pass(Passes::FlattenDecoration))?)
}

pub(crate) fn disassemble(words: &[u32]) -> Result<String> {
    let options = DisassembleOptions { comment: false, ..DisassembleOptions::default() };
    let text = spirv_tools::assembler::create(Some(ANY_TARGET)).disassemble(words, options);
    text.ok().flatten().ok_or_else(|| error!(Internal, "cannot disassemble a valid module"))
}

/// Gives specialisation constants their default values. Level 2 also lets float arithmetic be simplified.
pub(crate) fn simplify(words: &[u32], level: u8) -> Result<Vec<u32>> {
    let constants = [Passes::FreezeSpecConstantValue, Passes::FoldSpecConstantOpAndComposite];
    let arithmetic =
        INTO_ONE_FUNCTION.iter().chain(&[Passes::Simplification, Passes::RedundancyElimination, Passes::AggressiveDCE]);
    run(words, None, |optimizer| {
        constants.iter().chain(arithmetic.filter(|_| level == 2)).for_each(|&pass| _ = optimizer.register_pass(pass))
    })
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
    let options = Options { preserve_bindings: true, preserve_spec_constants: true, ..Options::default() };
    let words = run(&module.assemble(), Some(options), |optimizer| match level {
        1 => INTO_ONE_FUNCTION.iter().chain(&[Passes::BlockMerge]).for_each(|&pass| _ = optimizer.register_pass(pass)),
        _ => _ = optimizer.register_performance_passes(),
    })?;
    let mut raw = Module::parse(&words)?.raw;
    let binding = Operand::Decoration(Decoration::Binding);
    raw.annotations.retain(|annotation| {
        !(annotation.operands.get(1) == Some(&binding) && unbound.contains(&id_of(&annotation.operands[0])))
    });
    Ok(Module::index(raw))
}

fn run(
    words: &[u32],
    options: Option<Options>,
    register: impl FnOnce(&mut spirv_tools::opt::compiled::CompiledOptimizer),
) -> Result<Vec<u32>> {
    let mut optimizer = Optimizer::with_env(ANY_TARGET);
    register(&mut optimizer);
    let mut cause = String::new();
    let optimized = optimizer.optimize(words, &mut |message: Message| cause = message.message, options);
    Ok(optimized.map_err(|_| error!(Compile, "cannot optimise the shader: {cause}"))?.as_words().to_vec())
}
