//! Ends a cell: reports its fault, and stores its outputs unless it was discarded.

use rspirv::spirv::Op;

use super::context::Lowering;
use super::faults::{Fault, Faults};
use super::formats;
use crate::cell::{CellType, Scalar};
use crate::compiler::interface::Output;
use crate::compiler::ir::{Block, Code, Emit, Kind, Parameter, Stmt};
use crate::compiler::spirv::{Id, Number};
use crate::error::Result;

pub(super) fn append(block: Block, code: &mut Code<'_>, lowering: &Lowering<'_>) -> Result<()> {
    code.block.extend(block);
    let mut skip = lowering.body.discarded.map(|slot| code.get(slot));
    let mut texels: Vec<_> =
        (0..).zip(bound(lowering)).map(|(place, (index, _))| texel(code, lowering, index, place)).collect();
    if let Some(faults) = &lowering.faults {
        let cell = code.cell(lowering.linkage.axes());
        if lowering.reporting.is_checked {
            check_outputs(code, lowering, faults, skip);
        }
        if lowering.reporting.checks_loops {
            faults.check_loops(code);
        }
        let record = faults.get(code);
        let has_fault = code.compare(Op::INotEqual, record[0], 0);
        if let Some(state) = &lowering.state {
            code.when(has_fault, |code| faults.report(code, state, &cell));
            // The call may be made again in another variant, which could discard this cell.
            skip = skip.map(|skip| code.like(Op::LogicalOr, &[skip, has_fault]));
        } else {
            let mut results = digest(code, &texels, skip);
            // A third detail takes the digest's place, behind a zero that the driver cannot see.
            if let Some(&third) = record.get(3) {
                let zero = code.parameter(Parameter::Zero);
                let nothing = code.like(Op::BitwiseAnd, &[results, zero]);
                results = code.like(Op::BitwiseOr, &[third, nothing]);
            }
            texels = vec![(CellType::of(Scalar::Int, 4), code.vector(&[record[0], record[1], record[2], results]))];
            skip = Some(code.like(Op::LogicalNot, &[has_fault]));
        }
    }
    let writes = code.nested(|code| {
        (0..).zip(texels).for_each(|(output, (cell, texel))| _ = code.op(Kind::Write { output, cell }, 0, &[texel]));
    });
    match skip {
        Some(skip) => {
            let discard = code.nested(|code| _ = code.op(Kind::Discard, 0, &[]));
            code.block.push(Stmt::If(skip, discard, writes));
        }
        None => code.block.extend(writes),
    }
    Ok(())
}

/// The outputs that are stored, each with its index in the interface.
fn bound<'a>(lowering: &'a Lowering<'_>) -> impl Iterator<Item = (usize, &'a Output)> {
    lowering.linkage.bound_outputs().map(|index| (index, &lowering.interface.outputs[index]))
}

fn check_outputs(code: &mut Code<'_>, lowering: &Lowering<'_>, faults: &Faults, is_discarded: Option<Id>) {
    for (index, output) in bound(lowering) {
        let Some(&flag) = lowering.body.written.get(&output.variable) else { continue };
        let (is_written, zero) = (code.get(flag), code.module.int(0));
        let is_fine =
            is_discarded.map_or(is_written, |is_discarded| code.like(Op::LogicalOr, &[is_written, is_discarded]));
        faults.raise_unless(code, is_fine, Fault::Unwritten(index), &[zero; 2]);
    }
}

/// An `int` that depends on all of a cell's results. Without it, a probe would drop the loops that it is to watch.
fn digest(code: &mut Code<'_>, texels: &[(CellType, Id)], is_discarded: Option<Id>) -> Id {
    let [zero, one] = [0, 1].map(|value| code.module.int(value));
    let mut digest = is_discarded.map_or(zero, |is_discarded| code.select(is_discarded, one, zero));
    for &(cell, texel) in texels {
        let to_int = if cell.scalar() == Scalar::Float { Op::ConvertFToS } else { Op::Bitcast };
        for component in code.split::<4>(texel) {
            let part = code.scalar(to_int, Number::Int, &[component]);
            digest = code.like(Op::BitwiseXor, &[digest, part]);
        }
    }
    digest
}

/// An output's value with four components. If its array stores a fourth only as padding, that must read as 1.
fn texel(code: &mut Code<'_>, lowering: &Lowering<'_>, index: usize, place: u32) -> (CellType, Id) {
    let output = &lowering.interface.outputs[index];
    let (scalar, given) = (output.cell.scalar(), output.components(code, lowering.body).into_iter());
    let stored: Vec<Id> = match lowering.linkage.narrow_output(index) {
        Some(narrow) => given.map(|component| formats::stored(code, component, narrow)).collect(),
        None if scalar == Scalar::Double => given.take(2).flat_map(|double| code.words_of(double)).collect(),
        None => given.collect(),
    };
    let mut components = code.missing_components(scalar.carrier());
    let one = components[3];
    components[..stored.len()].copy_from_slice(&stored);
    if stored.len() == 4 && scalar != Scalar::Double {
        let padded = code.parameter(Parameter::PaddedOutputs);
        let bit = code.with_int(Op::BitwiseAnd, padded, 1 << place);
        let is_padded = code.compare(Op::INotEqual, bit, 0);
        components[3] = code.select(is_padded, one, components[3]);
    }
    (CellType::of(scalar.carrier(), stored.len() as u8), code.vector(&components))
}
