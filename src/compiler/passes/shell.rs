//! The code around a kernel's body: which cell it runs for, and where its outputs go.

use rspirv::dr::Operand;
use rspirv::spirv::{
    BuiltIn, Decoration, Dim, ExecutionMode, ExecutionModel, GlslStd450Op, ImageFormat, Op, StorageClass,
};

use super::counters::State;
use super::faults::{Fault, Faults};
use super::globals::Globals;
use super::relay::{self, Seat, Texel};
use crate::cell::{CellType, Scalar};
use crate::compiler::interface::{Interface, Output};
use crate::compiler::spirv::{Id, Module, Number, instruction};
use crate::compiler::target::Request;
use crate::compiler::tree::{Block, Body, Code, Emit, Inst, Kind, Stmt};
use crate::error::Result;

/// The name of the bound output with this index: an image, or a colour attachment.
pub(crate) fn output_name(index: u32) -> String {
    format!("output{index}")
}

pub(crate) struct Shell<'a> {
    pub(crate) interface: &'a Interface,
    pub(crate) request: &'a Request<'a>,
    pub(crate) globals: &'a mut Globals,
    pub(crate) faults: Option<&'a Faults>,
    pub(crate) state: Option<&'a State>,
    pub(crate) is_checked: bool,
    pub(crate) checks_loops: bool,
}

impl Shell<'_> {
    /// Appends the whole shader: the body inside its prologue and epilogue.
    pub(crate) fn wrap(&mut self, block: Block, body: &Body, code: &mut Code<'_>) -> Result<()> {
        let variant = self.request.variant;
        let has_integer_centers = self.set_stage(code.module);
        let seat = variant.group.map(|_| self.seat(code));
        let first = seat.map_or_else(|| self.cell_of_fragment(code), |seat| seat.first_cell);
        let cell = [0, 1].map(|axis| code.scalar(Kind::Cell(axis), Number::Int, &[first[axis]]));
        let center = code.module.float(if has_integer_centers { 0.0 } else { 0.5 });
        let mut position = cell;
        if self.interface.flips_rows {
            let height = code.load(self.globals.height);
            let last = code.with_int(Op::IAdd, height, -1);
            position[1] = code.like(Op::ISub, &[last, cell[1]]);
        }
        let [x, y] = position.map(|coordinate| {
            let coordinate = code.scalar(Op::ConvertSToF, Number::Float, &[coordinate]);
            code.like(Op::FAdd, &[coordinate, center])
        });
        let [depth, w] = [0.5, 1.0].map(|value| code.module.float(value));
        let frag_coord = code.vector(&[x, y, depth, w]);

        let mut inner = Code::new(code.module);
        inner.rewrite(block, &mut |code, inst| {
            Ok((inst.loads_from(code.module) == Some(StorageClass::Input)).then_some(frag_coord))
        })?;
        self.epilogue(&mut inner, body, cell, seat)?;
        let inner = inner.block;
        if variant.group.is_some() && variant.has_one_cell() {
            let [_, _, right, bottom] = code.load_split(self.globals.bounds);
            let inside =
                [(cell[0], right), (cell[1], bottom)].map(|(a, b)| code.scalar(Op::SLessThan, Number::Bool, &[a, b]));
            let is_inside = code.like(Op::LogicalAnd, &inside);
            code.block.push(Stmt::If(is_inside, inner, Block::new()));
        } else {
            code.block.extend(inner);
        }
        Ok(())
    }

    /// Makes the entry point a plain compute or fragment shader. Returns whether it had `pixel_center_integer`.
    fn set_stage(&self, module: &mut Module) -> bool {
        let integer_centers = Operand::ExecutionMode(ExecutionMode::PixelCenterInteger);
        let modes = std::mem::take(&mut module.raw.execution_modes);
        let entry = &mut module.raw.entry_points[0].operands;
        let mut mode = vec![entry[1].clone()];
        match self.request.variant.group {
            Some([columns, rows]) => {
                entry[0] = ExecutionModel::GLCompute.into();
                mode.push(ExecutionMode::LocalSize.into());
                mode.extend([columns, rows, 1].map(Operand::LiteralBit32));
            }
            None => mode.push(ExecutionMode::OriginLowerLeft.into()),
        }
        module.raw.execution_modes.push(instruction(Op::ExecutionMode, mode));
        modes.iter().any(|mode| mode.operands[1] == integer_centers)
    }

    fn built_in(code: &mut Code<'_>, which: BuiltIn, number: Number, length: u32) -> [Id; 2] {
        let ty = code.module.number_type(number, length);
        let variable = code.module.add_variable(StorageClass::Input, ty);
        code.module.decorate(variable, None, Decoration::BuiltIn, Some(which as u32));
        code.load_split(variable)
    }

    fn seat(&self, code: &mut Code<'_>) -> Seat {
        let variant = self.request.variant;
        let [group, local] = [BuiltIn::WorkgroupId, BuiltIn::LocalInvocationId]
            .map(|which| Self::built_in(code, which, Number::Uint, 3).map(|index| code.signed(index)));
        let bounds = code.load_split::<4>(self.globals.bounds);
        let tile = <[u32; 2]>::from(variant.tile());
        let steps = [if variant.packed { variant.cells[0] } else { 1 }, variant.cells[1]];
        let starts = [0, 1].map(|axis| {
            let skipped = code.with_int(Op::IMul, group[axis], tile[axis] as i32);
            let mut start = code.like(Op::IAdd, &[bounds[axis], skipped]);
            if !variant.has_one_cell() {
                // The last tile moves back into the box, so no cell needs a check. Some are computed twice.
                let last = code.with_int(Op::ISub, bounds[2 + axis], tile[axis] as i32);
                start = code.like(GlslStd450Op::SMin, &[start, last]);
            }
            start
        });
        let first_cell = [0, 1].map(|axis| {
            let within = code.with_int(Op::IMul, local[axis], steps[axis] as i32);
            code.like(Op::IAdd, &[starts[axis], within])
        });
        Seat { tile: starts, local, first_cell }
    }

    fn cell_of_fragment(&self, code: &mut Code<'_>) -> [Id; 2] {
        let position = Self::built_in(code, BuiltIn::FragCoord, Number::Float, 4);
        let shift = code.load_split::<2>(self.globals.frame);
        [0, 1].map(|axis| {
            let pixel = code.scalar(Op::ConvertFToS, Number::Int, &[position[axis]]);
            code.like(Op::IAdd, &[pixel, shift[axis]])
        })
    }

    fn epilogue(&mut self, code: &mut Code<'_>, body: &Body, mut cell: [Id; 2], seat: Option<Seat>) -> Result<()> {
        let mut skip = body.discarded.map(|slot| code.get(slot));
        if let Some(faults) = self.faults {
            if self.is_checked {
                self.check_outputs(code, body, faults, skip);
            }
            if self.checks_loops {
                let [_, _, hidden_zero] = code.load_split(self.globals.frame);
                faults.check_loops(code, hidden_zero, seat.map_or(cell, |seat| seat.first_cell)[0]);
            }
            let record = faults.get(code);
            let has_fault = code.compare(Op::INotEqual, record[0], 0);
            let Some(state) = self.state else {
                let is_fine = code.like(Op::LogicalNot, &[has_fault]);
                let results = self.digest(code, body, skip);
                let value = code.vector(&[record[0], record[1], record[2], results]);
                self.finish(code, Some(is_fine), cell, vec![(CellType::of(Scalar::Int, 4), value)]);
                return Ok(());
            };
            code.when(has_fault, |code| faults.report(code, state, cell));
            // A fragment shader that may discard is slower, and a faulty output is never read.
            if self.request.variant.group.is_some() || skip.is_some() {
                skip = Some(skip.map_or(has_fault, |skip| code.like(Op::LogicalOr, &[skip, has_fault])));
            }
        }
        let bound = self.request.linkage.bound_outputs().map(|index| &self.interface.outputs[index]);
        let mut values: Vec<Texel> =
            (0..).zip(bound).map(|(index, output)| (output.cell, self.texel(code, body, output, index))).collect();
        // Cells that may be skipped store their own results.
        if let Some(seat) = seat.filter(|_| self.request.variant.relay && skip.is_none()) {
            relay::swap(code, self.globals, (self.request, seat), &mut cell, &mut values)?;
        }
        self.finish(code, skip, cell, values);
        Ok(())
    }

    fn check_outputs(&self, code: &mut Code<'_>, body: &Body, faults: &Faults, is_discarded: Option<Id>) {
        for index in self.request.linkage.bound_outputs() {
            let Some(&flag) = body.written.get(&self.interface.outputs[index].variable) else { continue };
            let (is_written, zero) = (code.get(flag), code.module.int(0));
            let is_fine =
                is_discarded.map_or(is_written, |is_discarded| code.like(Op::LogicalOr, &[is_written, is_discarded]));
            faults.raise_unless(code, is_fine, Fault::Unwritten(index), [zero; 2]);
        }
    }

    /// An `int` that depends on all of a cell's results. Without it, a probe would drop the loops that it is to watch.
    fn digest(&self, code: &mut Code<'_>, body: &Body, is_discarded: Option<Id>) -> Id {
        let [zero, one] = [0, 1].map(|value| code.module.int(value));
        let mut digest = is_discarded.map_or(zero, |is_discarded| code.select(is_discarded, one, zero));
        for output in self.request.linkage.bound_outputs().map(|index| &self.interface.outputs[index]) {
            let texel = self.texel(code, body, output, 0);
            let to_int = if output.cell.scalar() == Scalar::Float { Op::ConvertFToS } else { Op::Bitcast };
            for component in code.split::<4>(texel) {
                let part = code.scalar(to_int, Number::Int, &[component]);
                digest = code.like(Op::BitwiseXor, &[digest, part]);
            }
        }
        digest
    }

    /// An output's value with four components. Three are stored as four, and the fourth must then read as 1.
    fn texel(&self, code: &mut Code<'_>, body: &Body, output: &Output, index: u32) -> Id {
        let mut value = code.get(body.outputs[&output.variable]);
        if let Some(element) = output.element {
            value = code.extract(value, element);
        }
        let scalar = output.cell.scalar();
        let [zero, one] = [0, scalar.one()].map(|bits| code.module.constant(scalar, bits));
        let mut components = [value, zero, zero, one];
        match output.cell.components() {
            1 => {}
            count => (0..count).for_each(|index| components[index] = code.extract(value, index as u32)),
        }
        if output.cell.components() == 4 {
            let [.., lacking] = code.load_split::<4>(self.globals.frame);
            let bit = code.with_int(Op::BitwiseAnd, lacking, 1 << index);
            let lacks_alpha = code.compare(Op::INotEqual, bit, 0);
            components[3] = code.select(lacks_alpha, one, components[3]);
        }
        code.vector(&components)
    }

    /// Stores the values, unless `skip` is true.
    fn finish(&mut self, code: &mut Code<'_>, skip: Option<Id>, cell: [Id; 2], values: Vec<Texel>) {
        let is_compute = self.request.variant.group.is_some();
        let shift = code.load_split::<2>(self.globals.frame);
        let at = [0, 1].map(|axis| code.like(Op::ISub, &[cell[axis], shift[axis]]));
        let at = code.vector(&at);
        let stores = code.nested(|code| {
            for (index, (stored, value)) in (0..).zip(values) {
                let name = output_name(index);
                if is_compute {
                    let ty = code.module.image_type(stored.scalar(), Dim::Dim2D, Some(ImageFormat::Unknown));
                    let variable = self.globals.variable(code.module, &name, StorageClass::UniformConstant, ty);
                    code.module.decorate(variable, None, Decoration::Binding, Some(index));
                    code.module.decorate(variable, None, Decoration::NonReadable, None);
                    let image = code.load(variable);
                    code.op(Op::ImageWrite, 0, &[image, at, value]);
                } else {
                    let variable =
                        self.globals.variable(code.module, &name, StorageClass::Output, code.module.type_of(value));
                    code.module.decorate(variable, None, Decoration::Location, Some(index));
                    code.op(Op::Store, 0, &[variable, value]);
                }
            }
        });
        match skip {
            Some(skip) if is_compute => code.block.push(Stmt::If(skip, Block::new(), stores)),
            Some(skip) => {
                code.block.extend(stores);
                code.when(skip, |code| _ = code.push(Inst::new(Op::Kill, 0, &[])));
            }
            None => code.block.extend(stores),
        }
    }
}
