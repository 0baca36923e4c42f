//! Makes `gl_FragCoord` of the cell's integer coordinates.

use rspirv::spirv::{Op, StorageClass};

use crate::compiler::interface::Position;
use crate::compiler::ir::{Block, Code, Emit, Kind, Parameter};
use crate::compiler::spirv::Number;
use crate::error::Result;

pub(crate) fn lower(block: Block, code: &mut Code<'_>, position: Position) -> Result<()> {
    let mut cell = [0, 1].map(|axis| code.scalar(Kind::Cell(axis), Number::Int, &[]));
    if position.flips_rows {
        let height = code.parameter(Parameter::Height);
        let last = code.with_int(Op::IAdd, height, -1);
        cell[1] = code.like(Op::ISub, &[last, cell[1]]);
    }
    let center = code.module.float(if position.has_integer_centers { 0.0 } else { 0.5 });
    let [x, y] = cell.map(|coordinate| {
        let coordinate = code.scalar(Op::ConvertSToF, Number::Float, &[coordinate]);
        code.like(Op::FAdd, &[coordinate, center])
    });
    let [depth, w] = [0.5, 1.0].map(|value| code.module.float(value));
    let frag_coord = code.vector(&[x, y, depth, w]);
    code.rewrite(block, &mut |code, inst| {
        Ok((inst.loads_from(code.module) == Some(StorageClass::Input)).then_some(frag_coord))
    })
}
