//! Checks a compute call, and queues how its launch differs from the program's last one. It allocates nothing.

use std::hash::Hasher;

use rustc_hash::FxHasher;

use super::ledger::Ledger;
use super::ledger::arguments::{Given, Named, Value, constant_words, never_set, wrong_kind};
use super::ledger::arrays::{ArrayShape, check_size};
use super::ledger::programs::ProgramRecord;
use crate::compiler::interface::{Interface, Output};
use crate::compiler::limits::INPUTS_AND_OUTPUTS;
use crate::error::{Result, bail, ensure, error};
use crate::extent::Extent;
use crate::gl::DeviceInfo;
use crate::id::{ArrayId, ProgramId};
use crate::rect::Rect;
use crate::runtime::plan::{Change, Port};
use crate::runtime::{Command, Queue, Work};

/// What a call gives. A context keeps one, so that its lists are allocated once.
#[derive(Default)]
pub(super) struct ComputeCall {
    /// Each constant's first word, its length and its value.
    constants: Vec<(u32, u8, [u32; 4])>,
    /// The program's open requirements that these meet.
    met: Vec<usize>,
    ports: Vec<Port>,
}

impl ComputeCall {
    /// Returns the box with its zeros resolved, and the extent of the outputs.
    pub(super) fn check(
        &mut self,
        ledger: &Ledger,
        info: &DeviceInfo,
        program: ProgramId,
        dst: Option<ArrayId>,
        rect: Rect,
        arguments: &[(&str, Value)],
    ) -> Result<(Rect, Extent)> {
        let program = ledger.program(program)?;
        let interface = &program.kernel.interface;
        let size = match dst {
            Some(dst) => ledger.array(dst)?.size,
            None => size_without_dst(info, interface, rect)?,
        };
        let rect = rect.within(size)?;

        let (mut inputs, mut outputs) = ([None; INPUTS_AND_OUTPUTS], [None; INPUTS_AND_OUTPUTS]);
        outputs[0] = dst;
        self.constants.clear();
        self.met.clear();
        for &(name, Value(given)) in arguments {
            match (program.names.find(name, interface)?, given) {
                ((Named::Input(index), _), Given::Array(array)) => {
                    let input = &interface.inputs[index];
                    let ArrayShape { cell, edge, .. } =
                        ledger.array(array).map_err(|cause| error!(Handle, "input '{name}': {cause}"))?;
                    ensure!(
                        cell.scalar() == input.scalar,
                        Binding,
                        "'{name}' was given an array of {cell}, but the shader declares a sampler of {}",
                        input.scalar
                    );
                    input.unit.into_iter().for_each(|unit| inputs[unit as usize] = Some(Port::Input(array, edge)));
                }
                ((Named::Output(0), _), Given::Array(_)) => {
                    bail!(Binding, "'{name}' is the first output, which goes to dst and is not passed by name")
                }
                ((Named::Output(index), _), Given::Array(array)) => outputs[index] = Some(array),
                ((Named::Constant { index, offset }, depth), Given::Constant(cell, words)) => {
                    let constant = &interface.constants[index];
                    let words = constant_words(constant, depth, name, cell, words)?;
                    self.met.extend(constant.requirement.filter(|first| program.unset.contains(first)));
                    self.constants.push((offset, cell.components() as u8, words));
                }
                ((named, _), _) => return Err(wrong_kind(name, named, interface)),
            }
        }

        self.ports.clear();
        for (unit, (_, input)) in interface.used_inputs().enumerate() {
            let missing =
                || error!(Binding, "the shader reads the input '{}', but the call does not give it", input.name);
            self.ports.push(inputs[unit].ok_or_else(missing)?);
        }
        for (index, output) in interface.outputs.iter().enumerate() {
            if let Some(array) = outputs[index] {
                check_output(ledger, output, array, size)?;
                ensure!(
                    !outputs[..index].contains(&Some(array)),
                    Binding,
                    "the output '{}' shares its array with another output",
                    output.name
                );
            }
            self.ports.push(Port::Output(outputs[index].filter(|_| output.is_written)));
        }
        let (bound, limit) = (outputs[..interface.outputs.len()].iter().flatten().count(), info.max_outputs);
        ensure!(bound <= limit as usize, Limit, "the call has {bound} outputs, and this device writes {limit}");
        for binding in interface.used_buffers() {
            self.ports.push(Port::Buffer { buffer: ledger.buffers.resolve(binding)?, is_written: binding.is_written });
        }
        for (_, binding) in interface.used_counters() {
            self.ports
                .push(Port::Counter { counter: ledger.counters.resolve(binding)?, is_written: binding.is_written });
        }
        if program.requires_constants && !program.unset.is_empty() {
            self.met.sort_unstable();
            let mut unset =
                program.unset.iter().copied().filter(|first| self.met.binary_search(first).is_err()).peekable();
            if unset.peek().is_some() {
                return Err(never_set(unset, interface));
            }
        }
        Ok((rect, size))
    }

    /// Queues the call that was checked last.
    pub(super) fn send(&self, ledger: &mut Ledger, queue: &mut Queue, program: ProgramId, rect: Rect, extent: Extent) {
        let ProgramRecord { kernel, parameters, ports, unset, varies_its_loops, .. } =
            ledger.program_mut(program).expect("the id was checked");
        self.met.iter().for_each(|first| _ = unset.remove(first));
        for &(offset, length, words) in &self.constants {
            let (known, given) = (&mut parameters[offset as usize..][..length.into()], &words[..length.into()]);
            if known != given {
                known.copy_from_slice(given);
                let steers = kernel.traits.loop_constants.iter().any(|words| words.contains(&(offset as usize)));
                *varies_its_loops |= steers && !ports.is_empty();
                queue.push(Command::Amend(program, Change::Constant { offset, length, words }));
            }
        }
        for (place, &port) in self.ports.iter().enumerate() {
            if ports.get(place) != Some(&port) {
                queue.push(Command::Amend(program, Change::Port(place, port)));
            }
        }
        ports.clone_from(&self.ports);
        queue.expect(work_of(ledger, program), rect.cells());
        queue.send(Command::Launch { program, rect, extent });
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
    check_size(info, rect.x.saturating_add(rect.width), rect.y.saturating_add(rect.height))?;
    Ok(Extent::splat(info.max_size))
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
    let follows_memory = traits.loops_follow_data || traits.data_guards_a_loop || traits.buffers_steer_a_loop;
    let is_erratic = follows_memory || *varies_its_loops;
    Work::Launch { program, loops: loops.finish(), is_erratic }
}

/// Differs between two words of which one is twice the other, whether they are integers or floats.
fn magnitude(word: u32) -> u32 {
    const FLOAT_FRACTION_BITS: u32 = f32::MANTISSA_DIGITS - 1;
    (word >> FLOAT_FRACTION_BITS) << 8 | (word as i32).unsigned_abs().leading_zeros()
}
