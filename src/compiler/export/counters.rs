//! Mends what SPIRV-Cross gets wrong about `atomic_uint`.

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Op, StorageClass};
use rustc_hash::FxHashSet;

use crate::compiler::front::lexer::{self, Token};
use crate::compiler::spirv::{Module, id_of};
use crate::error::{Result, ensure};

/// SPIR-V's decrement gives the old value, and GLSL's the new one. SPIRV-Cross maps one to the other as if they agreed.
pub(super) fn adjust_decrements(module: &mut Module) {
    let mut functions = std::mem::take(&mut module.raw.functions);
    for block in functions.iter_mut().flat_map(|function| &mut function.blocks) {
        for mut inst in std::mem::take(&mut block.instructions) {
            let is_decrement = inst.class.opcode == Op::AtomicIDecrement
                && module.pointee(id_of(&inst.operands[0])).0 == StorageClass::AtomicCounter;
            let fixup = inst.result_type.filter(|_| is_decrement).map(|ty| {
                let new = module.fresh_value(ty);
                Instruction::new(
                    Op::IAdd,
                    Some(ty),
                    inst.result_id.replace(new),
                    [new, module.uint(1)].map(Operand::IdRef).into(),
                )
            });
            block.instructions.extend([inst].into_iter().chain(fixup));
        }
    }
    module.raw.functions = functions;
}

/// It writes a counter's read as `atomicAdd(counter, 0)`, which GLSL has only for buffers.
pub(super) fn mend_reads(glsl: &str) -> Result<String> {
    let mut tokens: Vec<Token<'_>> = lexer::tokens(glsl).collect();
    let counters: FxHashSet<&str> =
        tokens.windows(3).filter(|three| three[0].text == "atomic_uint").map(|three| three[2].text).collect();
    for start in 0..tokens.len().saturating_sub(2) {
        let function = tokens[start].text;
        if !function.starts_with("atomic")
            || function.starts_with("atomicCounter")
            || tokens[start + 1].text != "("
            || !counters.contains(tokens[start + 2].text)
        {
            continue;
        }
        let rest = tokens[start..].windows(4).take_while(|four| four[0].text != ";");
        let zero =
            rest.map(|four| four.iter().map(|token| token.text).collect::<String>()).position(|text| text == ", 0)");
        ensure!(
            function == "atomicAdd" && zero.is_some(),
            Unsupported,
            "a counter can only be read, incremented or decremented in emitted GLSL"
        );
        tokens[start].text = "atomicCounter";
        tokens[start + zero.unwrap_or(0)..][..3].iter_mut().for_each(|token| token.text = "");
    }
    Ok(tokens.iter().map(|token| token.text).collect())
}
