//! The optimiser of SPIRV-Tools.

use spirv_tools::TargetEnv;
use spirv_tools::error::Message;
use spirv_tools::opt::{Optimizer, Passes};

use crate::error::{Result, error};

/// Leaves one function in SSA form. None of these passes changes a float result.
const INTO_ONE_FUNCTION: &[Passes] = &[
    Passes::FreezeSpecConstantValue,
    Passes::FoldSpecConstantOpAndComposite,
    Passes::WrapOpKill,
    Passes::DeadBranchElim,
    Passes::MergeReturn,
    Passes::InlineExhaustive,
    Passes::EliminateDeadFunctions,
    Passes::PrivateToLocal,
    Passes::LocalAccessChainConvert,
    // The chains that were converted are still there, and would keep their variables from becoming values.
    Passes::AggressiveDCE,
    Passes::SSARewrite,
    Passes::DeadBranchElim,
    Passes::AggressiveDCE,
];

/// Inlines every call, and turns the variables that allow it into values.
pub(crate) fn into_one_function(words: &[u32]) -> Result<Vec<u32>> {
    let mut optimizer = spirv_tools::opt::create(Some(TargetEnv::Universal_1_6));
    for &pass in INTO_ONE_FUNCTION {
        optimizer.register_pass(pass);
    }
    run(&optimizer, words)
}

fn run(optimizer: &impl Optimizer, words: &[u32]) -> Result<Vec<u32>> {
    let mut cause = String::new();
    let optimized = optimizer.optimize(words, &mut |message: Message| cause = message.message, None);
    Ok(optimized.map_err(|_| error!(Compile, "cannot optimise the shader: {cause}"))?.as_words().to_vec())
}
