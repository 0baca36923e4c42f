//! Makes `gl_FragCoord`, `gl_Layer` and the shader's one varying of the cell's integer coordinates.

use rspirv::spirv::{GlslStd450Op as Glsl, Op, StorageClass};
use rustc_hash::FxHashMap;

use crate::compiler::interface::Position;
use crate::compiler::ir::{self, Block, Code, Emit, Inst, Kind, Parameter, Stmt};
use crate::compiler::spirv::{Id, Number};
use crate::compiler::target::Linkage;
use crate::error::Result;

pub(crate) fn lower(block: Block, code: &mut Code<'_>, position: Position, linkage: Linkage) -> Result<()> {
    // What is derived from a cell's coordinate takes that to be small. Nothing is derived from its sum with the zero.
    let coordinate = |code: &mut Code<'_>, axis| {
        let own = code.scalar(Kind::Cell(axis), Number::Int, &[]);
        let zero = linkage.far.map(|_| code.parameter(Parameter::Zero));
        zero.map_or(own, |zero| code.like(Op::IAdd, &[own, zero]))
    };
    let mut cell = [0, 1].map(|axis| coordinate(code, axis));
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
    let block = match linkage.far {
        Some(_) => code.nested(|code| Exact { cell, known: FxHashMap::default() }.append(block, code)),
        None => block,
    };
    code.rewrite(block, &mut |code, inst| {
        // Each is loaded whole, so its type tells which it is. `gl_TexCoord` is an array of one.
        Ok((inst.loads_from(code.module) == Some(StorageClass::Input)).then(|| match code.module.length(inst.ty) {
            Some(4) => frag_coord,
            Some(2) => code.vector(&varying),
            None if linkage.is_layered => {
                let slice = coordinate(code, 2);
                code.recast(slice, inst.ty)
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

/// From 2^23 on, no float holds a cell's centre. So where `gl_FragCoord` becomes an integer, that is the cell's own.
struct Exact {
    cell: [Id; 2],
    /// For the values and slots that are made of it: each component's coordinate, if it has one.
    known: FxHashMap<Id, Vec<Option<Id>>>,
}

impl Exact {
    fn append(&mut self, block: Block, code: &mut Code<'_>) {
        for stmt in block {
            match stmt {
                Stmt::Let(id, inst) => self.follow(id, inst, code),
                Stmt::Get(to, from) | Stmt::Set(to, from) => {
                    match self.known.get(&from) {
                        Some(coordinates) => self.known.insert(to, coordinates.clone()),
                        None => self.known.remove(&to),
                    };
                    code.block.push(stmt);
                }
                Stmt::If(condition, then, otherwise) => {
                    let [then, otherwise] = [then, otherwise].map(|inner| self.inner(inner, false, code));
                    code.block.push(Stmt::If(condition, then, otherwise));
                }
                Stmt::Loop(body) => {
                    let body = self.inner(body, true, code);
                    code.block.push(Stmt::Loop(body));
                }
                Stmt::Break => code.block.push(stmt),
            }
        }
    }

    /// Nothing is known of the slots that it sets: after it, and in a loop also at its start.
    fn inner(&mut self, block: Block, repeats: bool, code: &mut Code<'_>) -> Block {
        let slots = ir::assigned(&[&block]);
        slots.iter().filter(|_| repeats).for_each(|slot| _ = self.known.remove(slot));
        let block = code.nested(|code| self.append(block, code));
        slots.iter().for_each(|slot| _ = self.known.remove(slot));
        block
    }

    fn follow(&mut self, id: Id, inst: Inst, code: &mut Code<'_>) {
        let module = &*code.module;
        if inst.loads_from(module) == Some(StorageClass::Input) && module.length(inst.ty) == Some(4) {
            self.known.insert(id, vec![Some(self.cell[0]), Some(self.cell[1]), None, None]);
        } else if inst.args.iter().any(|arg| self.known.contains_key(arg)) {
            let unknown = |&arg: &Id| vec![None; module.length(module.type_of(arg)).unwrap_or(1) as usize];
            let parts = |arg: &Id| self.known.get(arg).cloned().unwrap_or_else(|| unknown(arg));
            let given: Vec<_> = inst.args.iter().flat_map(parts).collect();
            match inst.kind {
                Kind::Core(Op::CopyObject | Op::CompositeConstruct) | Kind::Glsl(Glsl::Floor | Glsl::Trunc)
                    if module.shape(inst.ty).is_some_and(|(_, _, columns)| columns == 1) =>
                {
                    self.known.insert(id, given);
                }
                Kind::Core(Op::CompositeExtract | Op::VectorShuffle) => {
                    self.known.insert(id, inst.literals.iter().map(|&index| *given.get(index as usize)?).collect());
                }
                Kind::Core(Op::ConvertFToS | Op::ConvertFToU) => {
                    let exact = converted(code, &inst, &given);
                    return code.alias(id, exact);
                }
                _ => {}
            }
        }
        code.block.push(Stmt::Let(id, inst));
    }
}

/// The result of a conversion, with these coordinates in place of its components.
fn converted(code: &mut Code<'_>, conversion: &Inst, coordinates: &[Option<Id>]) -> Id {
    let rough = code.push(conversion.clone());
    let mut parts = code.parts(rough);
    for (part, &coordinate) in parts.iter_mut().zip(coordinates) {
        let (ty, Some(coordinate)) = (code.module.type_of(*part), coordinate) else { continue };
        *part = match code.module.shape(ty) {
            Some((Number::Int | Number::Uint, ..)) => code.recast(coordinate, ty),
            _ => code.op(Op::SConvert, ty, &[coordinate]),
        };
    }
    code.vector(&parts)
}

/// The cell's centre, from 0 to 1 across the destination. A product is the same on every device, and a quotient is not.
fn varying(code: &mut Code<'_>, cell: [Id; 2]) -> [Id; 2] {
    [0, 1].map(|axis| {
        let (coordinate, half) = (code.scalar(Op::ConvertSToF, Number::Float, &[cell[axis]]), code.module.float(0.5));
        let factors = [code.like(Op::FAdd, &[coordinate, half]), code.parameter(Parameter::Spacing(axis))];
        code.like(Op::FMul, &factors)
    })
}
