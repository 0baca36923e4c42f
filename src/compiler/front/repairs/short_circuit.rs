//! Makes `&&`, `||` and `?:` evaluate both sides.
//!
//! This knows glslang's own output. There, only `&&` and `||` end in a phi, and only `?:` stores to a variable with no
//! name at the end of both arms.

use rspirv::dr::{Block, Instruction, Operand};
use rspirv::spirv::Op;
use rustc_hash::FxHashMap;

use crate::compiler::spirv::{Id, Module, id_of, instruction};

pub(super) fn evaluate_both_sides(module: &mut Module) {
    let mut functions = std::mem::take(&mut module.raw.functions);
    for function in &mut functions {
        let places: FxHashMap<Id, usize> =
            function.blocks.iter().enumerate().filter_map(|(place, block)| Some((block.label_id()?, place))).collect();
        let mut before = vec![Vec::new(); function.blocks.len()];
        for header in 0..function.blocks.len() {
            if let Some((merge, added)) = rewrite(&mut function.blocks, header, &places, module) {
                before[merge] = added;
            }
        }
        let blocks = std::mem::take(&mut function.blocks).into_iter().zip(before);
        function.blocks = blocks.flat_map(|(block, added)| added.into_iter().chain([block])).collect();
    }
    module.raw.functions = functions;
}

fn branch(label: Id) -> Instruction {
    instruction(Op::Branch, [Operand::IdRef(label)])
}

/// Rewrites the operator that starts at `header`, if one does. Returns blocks that must stand before its merge block.
fn rewrite(
    blocks: &mut [Block],
    header: usize,
    places: &FxHashMap<Id, usize>,
    module: &mut Module,
) -> Option<(usize, Vec<Block>)> {
    let [.., selection, conditional] = &blocks[header].instructions[..] else { return None };
    if selection.class.opcode != Op::SelectionMerge || conditional.class.opcode != Op::BranchConditional {
        return None;
    }
    let (selection, [condition, then, otherwise]) =
        (selection.clone(), [0, 1, 2].map(|index| id_of(&conditional.operands[index])));
    let merge_label = id_of(&selection.operands[0]);
    let (merge, mut added) = (places[&merge_label], Vec::new());

    if otherwise == merge_label {
        let phi = blocks[merge].instructions.iter_mut().find(|first| first.class.opcode == Op::Phi)?;
        let operands = vec![Operand::IdRef(condition), phi.operands[2].clone(), phi.operands[0].clone()];
        *phi = Instruction::new(Op::Select, phi.result_type, phi.result_id, operands);
    } else {
        // An arm's last block stands right before what follows the arm.
        let ends = [places.get(&otherwise)? - 1, merge - 1];
        let stored = |end: usize| match &blocks[end].instructions[..] {
            [.., store, last] if store.class.opcode == Op::Store && *last == branch(merge_label) => {
                Some(id_of(&store.operands[0]))
            }
            _ => None,
        };
        let result =
            stored(ends[0]).filter(|&result| stored(ends[1]) == Some(result) && module.name(result, None).is_none())?;
        blocks[0]
            .instructions
            .iter()
            .find(|variable| variable.result_id == Some(result) && variable.class.opcode == Op::Variable)?;
        // Both arms run, and then a branch of our own stores one of the two values.
        let labels = [module.fresh_id(), module.fresh_id()];
        for (end, label) in ends.into_iter().zip(labels) {
            let tail = blocks[end].instructions.len() - 2;
            let instructions = blocks[end].instructions.split_off(tail);
            added.push(Block { label: Some(Instruction::new(Op::Label, None, Some(label), vec![])), instructions });
        }
        blocks[ends[0]].instructions.push(branch(otherwise));
        let choice = instruction(Op::BranchConditional, [condition, labels[0], labels[1]].map(Operand::IdRef));
        blocks[ends[1]].instructions.extend([selection, choice]);
    }
    let instructions = &mut blocks[header].instructions;
    instructions.splice(instructions.len() - 2.., [branch(then)]);
    Some((merge, added))
}
