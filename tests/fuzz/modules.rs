//! Mutates SPIR-V by instructions and words. Little but a valid module gets past the validator, so most stay valid.

use fastrand::Rng;
use rspirv::binary::Assemble;
use rspirv::dr::{self, Instruction, Module, Operand};
use rspirv::spirv::{Decoration, Op};

use crate::oracle::newest_target;
use crate::pick;

const ATTEMPTS: usize = 16;
const EXTREMES: &[u32] =
    &[0, 1, 2, 3, 4, 31, 32, 64, 4096, 0xffff, 1 << 24, 0x7fc0_0000, 0x7fff_ffff, 1 << 31, u32::MAX];

/// Opcodes that take the same operands.
#[rustfmt::skip]
const FAMILIES: &[&[Op]] = {
    use Op::*;
    &[
        &[IAdd, ISub, IMul, SDiv, UDiv, SMod, SRem, UMod, ShiftLeftLogical, ShiftRightArithmetic, ShiftRightLogical, BitwiseAnd],
        &[FAdd, FSub, FMul, FDiv, FMod, FRem],
        &[IEqual, INotEqual, SLessThan, ULessThan, SGreaterThanEqual, UGreaterThan],
        &[FOrdEqual, FOrdLessThan, FOrdGreaterThan, FUnordNotEqual, FUnordLessThan, FUnordEqual],
        &[LogicalAnd, LogicalOr, LogicalEqual, LogicalNotEqual],
        &[ConvertFToS, ConvertFToU, ConvertSToF, ConvertUToF, Bitcast],
        &[FNegate, SNegate, Not, BitCount, QuantizeToF16, DPdx, CopyObject],
        &[AccessChain, InBoundsAccessChain], &[Return, Kill, Unreachable], &[Constant, SpecConstant],
        &[ConstantComposite, SpecConstantComposite], &[ConstantTrue, ConstantFalse, SpecConstantTrue, ConstantNull, Undef],
        &[AtomicIAdd, AtomicISub, AtomicExchange, AtomicUMax, AtomicXor], &[AtomicIIncrement, AtomicIDecrement, AtomicLoad],
    ]
};

pub fn mutated(mut words: Vec<u32>, random: &mut Rng) -> Vec<u8> {
    let mut wanted = random.usize(1..9);
    for _ in 0..ATTEMPTS {
        let candidate = if random.u8(..4) == 0 { with_word_changed(&words, random) } else { edited(&words, random) };
        if candidate != words && gpcogl::validate(bytemuck::cast_slice(&candidate), newest_target()).is_ok() {
            (words, wanted) = (candidate, wanted - 1);
        }
        if wanted == 0 {
            break;
        }
    }
    match random.u8(..24) {
        0 => words.truncate(random.usize(..words.len())),
        1 | 2 => words = with_word_changed(&words, random),
        3 => words.iter_mut().for_each(|word| *word = word.swap_bytes()),
        _ => {}
    }
    bytemuck::cast_slice(&words).into()
}

fn with_word_changed(words: &[u32], random: &mut Rng) -> Vec<u32> {
    let (mut changed, place) = (words.to_vec(), random.usize(..words.len()));
    changed[place] = match random.u8(..4) {
        0 => *pick(random, EXTREMES),
        1 => *pick(random, words),
        2 => words[place] ^ 1 << random.u32(..32),
        _ => words[place].wrapping_add_signed(random.i32(-3..=3)),
    };
    changed
}

fn edited(words: &[u32], random: &mut Rng) -> Vec<u32> {
    let Ok(mut module) = dr::load_words(words) else { return words.into() };
    match random.u8(..12) {
        0..4 => redirect_operand(&mut module, random),
        4 => change_opcode(&mut module, random),
        5 => change_literal(&mut module, random),
        6 | 7 => change_definition(&mut module, random),
        8 => decorate(&mut module, random),
        9 if random.bool() => copy_memory(&mut module, random),
        9 => copy_operand(&mut module, random),
        _ => rearrange(&mut module, random),
    };
    module.assemble()
}

fn any_instruction<'m>(
    module: &'m mut Module,
    random: &mut Rng,
    suits: impl Fn(&Instruction) -> bool,
) -> Option<&'m mut Instruction> {
    random.choice(module.all_inst_iter_mut().filter(|inst| suits(inst)).collect::<Vec<_>>())
}

fn any_code<'m>(module: &'m mut Module, random: &mut Rng) -> Option<&'m mut Vec<Instruction>> {
    let blocks = module.functions.iter_mut().flat_map(|function| &mut function.blocks);
    random.choice(blocks.map(|block| &mut block.instructions).collect::<Vec<_>>())
}

/// Points an operand at another value of its type, or at another label or type of its kind.
fn redirect_operand(module: &mut Module, random: &mut Rng) -> Option<()> {
    let kind = |inst: &Instruction| inst.result_type.ok_or(inst.class.opcode);
    let kinds: Vec<_> = module.all_inst_iter().filter_map(|inst| Some((inst.result_id?, kind(inst)))).collect();
    let inst = any_instruction(module, random, |inst| inst.class.opcode != Op::Name)?;
    let id = random.choice(&mut inst.operands)?.id_ref_any_mut()?;
    let (_, wanted) = kinds.iter().find(|(other, _)| other == id)?;
    *id = random.choice(kinds.iter().filter(|(_, kind)| kind == wanted).collect::<Vec<_>>())?.0;
    Some(())
}

fn change_opcode(module: &mut Module, random: &mut Rng) -> Option<()> {
    let family_of = |inst: &Instruction| FAMILIES.iter().find(|family| family.contains(&inst.class.opcode));
    let inst = any_instruction(module, random, |inst| family_of(inst).is_some())?;
    *inst = Instruction::new(*pick(random, family_of(inst)?), inst.result_type, inst.result_id, inst.operands.clone());
    Some(())
}

fn change_literal(module: &mut Module, random: &mut Rng) -> Option<()> {
    let operands = module.all_inst_iter_mut().flat_map(|inst| &mut inst.operands);
    let literals = operands.filter(|operand| matches!(operand, Operand::LiteralBit32(_) | Operand::LiteralString(_)));
    match random.choice(literals.collect::<Vec<_>>())? {
        Operand::LiteralString(name) => {
            *name = (*pick(random, &["", "o", "a", "main", "gl_x", "a.b[", "é", "_1"])).into()
        }
        number => *number = Operand::LiteralBit32(*pick(random, EXTREMES)),
    }
    Some(())
}

/// Makes a value undefined or null, gives a variable an initialiser, or ends a block early.
fn change_definition(module: &mut Module, random: &mut Rng) -> Option<()> {
    let constant = random.choice(&module.types_global_values)?.result_id?;
    let inst = any_instruction(module, random, |inst| inst.result_type.is_some() || inst.class.opcode == Op::Branch)?;
    let opcode = match inst.class.opcode {
        Op::Variable => {
            inst.operands.push(Operand::IdRef(constant));
            return Some(());
        }
        Op::Branch => *pick(random, &[Op::Return, Op::Kill, Op::Unreachable]),
        Op::Constant | Op::ConstantComposite if random.bool() => Op::ConstantNull,
        _ => Op::Undef,
    };
    *inst = Instruction::new(opcode, inst.result_type, inst.result_id, vec![]);
    Some(())
}

fn decorate(module: &mut Module, random: &mut Rng) -> Option<()> {
    use Decoration::*;
    let target = Operand::IdRef(any_instruction(module, random, |inst| inst.result_id.is_some())?.result_id?);
    let operands = if random.bool() {
        vec![
            target,
            (*pick(random, &[RelaxedPrecision, NoContraction, Block, BufferBlock, Flat, Volatile, NonWritable])).into(),
        ]
    } else {
        let kind = *pick(random, &[Location, Binding, Component, Index, Offset, ArrayStride, SpecId, DescriptorSet]);
        vec![target, kind.into(), Operand::LiteralBit32(*pick(random, EXTREMES))]
    };
    module.annotations.push(Instruction::new(Op::Decorate, None, None, operands));
    Some(())
}

/// Sends an operand through `OpCopyObject`, which glslang never does with a pointer or an image.
fn copy_operand(module: &mut Module, random: &mut Rng) -> Option<()> {
    let types: Vec<_> = module.all_inst_iter().filter_map(|inst| inst.result_id.zip(inst.result_type)).collect();
    let bound = &mut module.header.as_mut()?.bound;
    let copy = std::mem::replace(bound, *bound + 1);
    let code = any_code(module, random)?;
    let place = random.choice(0..code.len())?;
    let id = random.choice(&mut code[place].operands)?.id_ref_any_mut()?;
    let &(original, ty) = types.iter().find(|(other, _)| other == id)?;
    *id = copy;
    code.insert(place, Instruction::new(Op::CopyObject, Some(ty), Some(copy), vec![Operand::IdRef(original)]));
    Some(())
}

/// Makes the store of a loaded value a copy between the two pointers, as other compilers would.
fn copy_memory(module: &mut Module, random: &mut Rng) -> Option<()> {
    let loads = module.all_inst_iter().filter(|inst| inst.class.opcode == Op::Load);
    let load = random.choice(loads.cloned().collect::<Vec<_>>())?;
    let value = Operand::IdRef(load.result_id?);
    let store = any_instruction(module, random, |inst| inst.class.opcode == Op::Store && inst.operands[1] == value)?;
    *store = Instruction::new(Op::CopyMemory, None, None, vec![store.operands[0].clone(), load.operands[0].clone()]);
    Some(())
}

/// Removes, repeats or moves an instruction, or drops its last operand.
fn rearrange(module: &mut Module, random: &mut Rng) -> Option<()> {
    let list = match random.u8(..8) {
        0 | 1 => &mut module.annotations,
        2 => &mut module.debug_names,
        3 => &mut module.types_global_values,
        4 => random.choice([&mut module.entry_points, &mut module.execution_modes, &mut module.capabilities])?,
        _ => any_code(module, random)?,
    };
    let (place, other) = (random.choice(0..list.len())?, random.usize(..list.len()));
    match random.u8(..5) {
        0 | 1 => _ = list.remove(place),
        2 => list.insert(other, list[place].clone()),
        3 => list.swap(place, other),
        _ => _ = list[place].operands.pop(),
    }
    Some(())
}
