//! Makes `gl_FragCoord`, `gl_Layer` and the shader's one varying of the cell's integer coordinates.

use rspirv::spirv::{Op, StorageClass};

use crate::compiler::interface::Position;
use crate::compiler::ir::{Block, Code, Emit, Kind, Parameter};
use crate::compiler::spirv::{Id, Number};
use crate::error::Result;

pub(crate) fn lower(block: Block, code: &mut Code<'_>, position: Position, is_layered: bool) -> Result<()> {
    let mut cell = [0, 1].map(|axis| code.scalar(Kind::Cell(axis), Number::Int, &[]));
    let varying = varying(code, cell);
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
        // Each is loaded whole, so its type tells which it is. `gl_TexCoord` is an array of one.
        Ok((inst.loads_from(code.module) == Some(StorageClass::Input)).then(|| match code.module.length(inst.ty) {
            Some(4) => frag_coord,
            Some(2) => code.vector(&varying),
            None if is_layered => {
                let slice = code.scalar(Kind::Cell(2), Number::Int, &[]);
                if code.module.type_of(slice) == inst.ty { slice } else { code.op(Op::Bitcast, inst.ty, &[slice]) }
            }
            None => code.module.zero(inst.ty),
            _ => {
                let zero = code.module.float(0.0);
                let first = code.vector(&[varying[0], varying[1], zero, w]);
                code.op(Op::CompositeConstruct, inst.ty, &[first])
            }
        }))
    })
}

/// The cell's centre, from 0 to 1 across the destination. A product is the same on every device, and a quotient is not.
fn varying(code: &mut Code<'_>, cell: [Id; 2]) -> [Id; 2] {
    [0, 1].map(|axis| {
        let (coordinate, half) = (code.scalar(Op::ConvertSToF, Number::Float, &[cell[axis]]), code.module.float(0.5));
        let factors = [code.like(Op::FAdd, &[coordinate, half]), code.parameter(Parameter::Spacing(axis))];
        code.like(Op::FMul, &factors)
    })
}
