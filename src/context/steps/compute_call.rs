//! Checks a compute call, and queues how its launch differs from the program's last one. It allocates nothing.

use std::hash::Hasher;

use rustc_hash::FxHasher;

use super::assignments::Assignments;
use super::rehearsal::Rehearsal;
use crate::compiler::interface::{Input, Interface, Output};
use crate::context::ledger::Ledger;
use crate::context::ledger::arguments::{
    Given, Named, Value, constant_words, never_set, no_buffer, no_counter, wrong_kind,
};
use crate::context::ledger::arrays::ArrayShape;
use crate::context::ledger::programs::ProgramRecord;
use crate::error::{Error, Result, bail, ensure, error};
use crate::extent::{ENDLESS, Extent};
use crate::gl::DeviceInfo;
use crate::id::{ArrayId, BufferId, ProgramId};
use crate::rect::Rect;
use crate::runtime::plan::{Change, Port};
use crate::runtime::{Command, Queue, Work};

/// What a call gives, with its names resolved. A context keeps one, so that its lists are allocated once.
#[derive(Clone)]
pub(in crate::context) struct ComputeCall {
    pub(super) program: ProgramId,
    /// With its zeros resolved.
    rect: Rect,
    /// That of the outputs.
    extent: Extent,
    pub(super) constants: Assignments,
    /// Each has a place for all that the shader declares.
    inputs: Vec<Option<ArrayId>>,
    outputs: Vec<Option<ArrayId>>,
    buffers: Vec<Option<BufferId>>,
}

impl ComputeCall {
    pub(in crate::context) fn new() -> Self {
        let (constants, inputs, outputs, buffers) = Default::default();
        Self { program: ProgramId(0), rect: Rect::CELL, extent: Extent::CELL, constants, inputs, outputs, buffers }
    }

    /// Becomes this call, and checks what no later call can change.
    pub(in crate::context) fn check(
        &mut self,
        ledger: &Ledger,
        info: &DeviceInfo,
        program: ProgramId,
        dst: Option<ArrayId>,
        rect: Rect,
        arguments: &[(&[u8], Value)],
    ) -> Result<()> {
        self.program = program;
        let program = ledger.program(program)?;
        let interface = &program.kernel.interface;
        self.extent = match dst {
            Some(dst) => ledger.array(dst)?.size,
            None => size_without_dst(info, interface, rect)?,
        };
        self.rect = rect.within(self.extent)?;

        let Self { constants, inputs, outputs, buffers, .. } = self;
        constants.clear();
        inputs.clear();
        inputs.resize(interface.inputs.len(), None);
        outputs.clear();
        outputs.extend((0..interface.outputs.len()).map(|index| dst.filter(|_| index == 0)));
        buffers.clear();
        buffers.resize(interface.buffers.len(), None);
        for &(name, Value(ref given)) in arguments {
            let text = || String::from_utf8_lossy(name);
            // By reference, since copies of these small enums stall the processor for longer than the search takes.
            let named = match program.names.declared(name) {
                Some(named) => named,
                None => &program.names.find(&text(), interface)?,
            };
            match (named, given) {
                (&Named::Input(index), &Given::Array(array)) => {
                    let input = &interface.inputs[index];
                    let &ArrayShape { cell, size, .. } =
                        ledger.array(array).map_err(|cause| error!(Handle, "input '{}': {cause}", text()))?;
                    if size.is_volume() != input.is_volume {
                        return Err(wrong_axes(&text(), size));
                    }
                    ensure!(
                        cell.scalar() == input.scalar,
                        Binding,
                        "'{}' was given an array of {cell}, but the shader declares a sampler of {}",
                        text(),
                        input.scalar
                    );
                    inputs[index] = Some(array);
                }
                (Named::Output(0), Given::Array(_)) => {
                    bail!(Binding, "'{}' is the first output, which goes to dst and is not passed by name", text())
                }
                (&Named::Output(index), &Given::Array(array)) => outputs[index] = Some(array),
                (&Named::Constant { index, offset, depth }, &Given::Constant(cell, words)) => {
                    let constant = &interface.constants[index];
                    let words = constant_words(constant, depth, name, cell, words)?;
                    constants.add(program, constant, offset, &words[..constant.uniform.column_words() as usize]);
                }
                (&Named::Buffer(index), &Given::Buffer(buffer)) => {
                    ledger.buffers.size(buffer).map_err(|cause| error!(Handle, "buffer '{}': {cause}", text()))?;
                    buffers[index] = Some(buffer);
                }
                (&named, _) => return Err(wrong_kind(&text(), given.kind(), named, interface)),
            }
        }

        if let Some((_, Input { name, .. })) = interface.used_inputs().find(|&(index, _)| inputs[index].is_none()) {
            bail!(Binding, "the shader reads the input '{name}', but the call does not give it");
        }
        for (index, output) in interface.outputs.iter().enumerate() {
            if let Some(array) = outputs[index] {
                check_output(ledger, output, array, self.extent)?;
                ensure!(
                    !outputs[..index].contains(&Some(array)),
                    Binding,
                    "the output '{}' shares its array with another output",
                    output.name
                );
            }
        }
        let (bound, limit) = (outputs.iter().flatten().count(), info.max_outputs);
        ensure!(bound <= limit as usize, Limit, "the call has {bound} outputs, and this device writes {limit}");
        Ok(())
    }

    /// Checks the rest, and finds the launch's ports by the edges and bindings as they are now.
    pub(in crate::context) fn connect(
        &self,
        ledger: &Ledger,
        earlier: &Rehearsal,
        ports: &mut Vec<Port>,
    ) -> Result<()> {
        let program = ledger.program(self.program)?;
        let interface = &program.kernel.interface;
        ports.clear();
        for (input, &array) in interface.inputs.iter().zip(&self.inputs) {
            let Some(array) = array else { continue };
            let reading = ledger.array(array)?.reading();
            if input.unit.is_some() {
                ports.push(Port::Input(array, reading));
            }
        }
        for (output, &array) in interface.outputs.iter().zip(&self.outputs) {
            let array = array.map(|array| ledger.array(array).map(|shape| (array, shape.cell.format()))).transpose()?;
            ports.push(Port::Output(array.filter(|_| output.is_written)));
        }
        for (index, binding) in interface.buffers.iter().enumerate().filter(|(_, binding)| binding.is_used) {
            let instead = self.buffers[index].as_ref().or(earlier.bound.get(&binding.binding));
            let buffer = ledger.buffers.resolve(binding, instead)?.ok_or_else(|| no_buffer(index, interface))?;
            ports.push(Port::Buffer { buffer, is_written: binding.is_written });
        }
        for (_, binding) in interface.used_counters() {
            let counter = ledger.counters.resolve(binding, None)?.ok_or_else(|| no_counter(binding))?;
            ports.push(Port::Counter { counter, is_written: binding.is_written });
        }
        if program.requires_constants && !program.unset.is_empty() {
            let is_met = |first| {
                self.constants.met.binary_search(&first).is_ok() || earlier.met.contains(&(self.program, first))
            };
            let mut unset = program.unset.iter().copied().filter(|&first| !is_met(first)).peekable();
            if unset.peek().is_some() {
                return Err(never_set(unset, interface));
            }
        }
        Ok(())
    }

    /// Queues it, with the ports that were just found.
    pub(in crate::context) fn push(&self, ledger: &mut Ledger, queue: &mut Queue, ports: &[Port]) {
        let Self { program, rect, extent, .. } = *self;
        let record = ledger.program_mut(program).expect("the id was checked");
        self.constants.push(program, record, queue);
        for (place, &port) in ports.iter().enumerate() {
            match record.ports.get_mut(place) {
                Some(known) if *known == port => continue,
                Some(known) => *known = port,
                None => record.ports.push(port),
            }
            queue.push(Command::Amend(program, Change::Port(place, port)));
        }
        queue.expect(work_of(ledger, program), rect.cells());
        queue.push(Command::Launch { program, rect, extent });
    }
}

/// The size that the box must fit in when there is no array.
fn size_without_dst(info: &DeviceInfo, interface: &Interface, rect: Rect) -> Result<Extent> {
    if let Some(output) = interface.outputs.first() {
        bail!(Argument, "the call has no array to write, but the shader has the output '{}'", output.name);
    }
    ensure!(
        rect.cells() > 0,
        Argument,
        "the call has no array to write, so its box needs an explicit width and height"
    );
    ensure!(
        rect.depth > 0 || rect.z == 0,
        Argument,
        "the call has no array to write, so its box needs an explicit depth"
    );
    let reach = Extent::new(rect.x.saturating_add(rect.width), rect.y.saturating_add(rect.height));
    let reach = reach.with_depth(rect.z.saturating_add(rect.depth));
    ensure!(rect.cells() <= ENDLESS as usize, Limit, "the box {rect} has more than {ENDLESS} cells");
    let is_addressed = reach.sides().all(|side| side <= ENDLESS) && rect.x.max(rect.y) < 1 << 30;
    ensure!(is_addressed, Limit, "the box {rect} must start below 2^30 and end below 2^31");
    let largest = Extent::splat(info.max_size).with_depth(info.max_depth);
    let far = reach.zip(largest, |side, most| if side > most { ENDLESS } else { side });
    Ok(if far.sides().any(|side| side == ENDLESS) { far } else { largest.with_depth(reach.depth) })
}

#[cold]
fn wrong_axes(name: &str, size: Extent) -> Error {
    let (given, declared) = if size.is_volume() { ("volume", "2D") } else { ("2D array", "3D") };
    error!(Binding, "'{name}' was given a {given} of {size} cells, but the shader declares a {declared} sampler")
}

fn check_output(ledger: &Ledger, Output { name, cell, .. }: &Output, array: ArrayId, size: Extent) -> Result<()> {
    let shape = ledger.array(array).map_err(|cause| error!(Handle, "output '{name}': {cause}"))?;
    let fits = shape.cell.scalar() == cell.scalar() && shape.cell.components() <= cell.components();
    ensure!(fits, Binding, "the shader's output is {cell} {name}, which cannot fill an array of {}", shape.cell);
    ensure!(
        shape.size == size,
        Binding,
        "the output '{name}' has the size {}, but the first output has {size}",
        shape.size
    );
    Ok(())
}

/// What a launch asks of the device, with the program's constants and ports as they are now.
fn work_of(ledger: &Ledger, program: ProgramId) -> Work {
    let ProgramRecord { kernel, parameters, ports, varies_its_loops, .. } = &ledger.programs[&program];
    let (traits, mut loops) = (&kernel.traits, FxHasher::default());
    if traits.has_loop {
        let words = traits.loop_constants.iter().flat_map(|words| &parameters[words.clone()]);
        words.for_each(|&word| loops.write_u32(magnitude(word)));
        for port in ports {
            match *port {
                Port::Input(array, _) if traits.reads_sizes => {
                    ledger.arrays[&array].size.sides().for_each(|side| loops.write_u32(side.ilog2()));
                }
                Port::Buffer { buffer, .. } => loops.write_u32(ledger.buffers.size(buffer).map_or(0, usize::ilog2)),
                _ => {}
            }
        }
    }
    // A small change of a constant can pass a threshold, or widen a range many times.
    let follows_memory = traits.data_steers_a_loop() || traits.buffers_steer_a_loop;
    let is_erratic = follows_memory || *varies_its_loops;
    Work::Launch { program, loops: loops.finish(), is_erratic }
}

/// Differs between two words of which one is twice the other, whether they are integers or floats.
fn magnitude(word: u32) -> u32 {
    const FLOAT_FRACTION_BITS: u32 = f32::MANTISSA_DIGITS - 1;
    (word >> FLOAT_FRACTION_BITS) << 8 | (word as i32).unsigned_abs().leading_zeros()
}
