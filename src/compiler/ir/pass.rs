//! Running one pass.

use std::sync::LazyLock;

use super::code::Code;
use super::tree::Block;
use super::verify::verify;
use crate::compiler::spirv::Module;
use crate::error::{Result, error};

/// The tests outside this crate use the released library, and ask for it by a variable.
static VERIFIES: LazyLock<bool> =
    LazyLock::new(|| cfg!(test) || std::env::var_os("GPCOGL_VERIFY").is_some_and(|value| value == "1"));

/// Replaces `block` by what `pass` writes for it. In tests, that is then verified.
pub(crate) fn run_pass(
    name: &str,
    block: &mut Block,
    module: &mut Module,
    pass: impl FnOnce(Block, &mut Code<'_>) -> Result<()>,
) -> Result<()> {
    let mut code = Code::new(module);
    pass(std::mem::take(block), &mut code)?;
    *block = code.block;
    if *VERIFIES {
        verify(block, module).map_err(|flaw| error!(Internal, "after the pass '{name}', {flaw}"))?;
    }
    Ok(())
}
