//! The compute call. It allocates nothing, and sends the device only what changed since the program's last call.

use std::hash::Hasher;

use rustc_hash::FxHasher;
use smallvec::SmallVec;

use super::arguments::{Given, Named, Value, constant_words, never_set, wrong_kind};
use super::programs::{ProgramState, unknown_program};
use super::{Context, State};
use crate::compiler::interface::{Interface, Output};
use crate::compiler::limits::INPUTS_AND_OUTPUTS;
use crate::error::{Result, bail, ensure, error};
use crate::extent::Extent;
use crate::id::{ArrayId, ProgramId};
use crate::rect::Rect;
use crate::runtime::Work;
use crate::runtime::queue::command::{Command, Port};

/// A call that has passed every check.
#[derive(Default)]
pub(super) struct CheckedCall {
    /// Each constant's first word, its length and its value.
    constants: Vec<(u32, u8, [u32; 4])>,
    /// The program's open requirements that these meet.
    met: Vec<usize>,
    ports: Vec<Port>,
}

impl Context {
    /// Runs a program once for each cell in a box of `dst`.
    ///
    /// `arguments` gives the shader's inputs, constants and further outputs by name. Every input that it reads must be
    /// given. A constant keeps its last value. Any output may also be an input: reads then see the cells as they were
    /// before the call. A shader with no output needs no `dst`, if the box has an explicit width and height.
    pub fn compute<'a>(
        &self,
        program: ProgramId,
        dst: Option<ArrayId>,
        rect: Rect,
        arguments: impl IntoIterator<Item = (&'a str, Value)>,
    ) -> Result<()> {
        // The iterator is the caller's code, and may itself call this context.
        let arguments: SmallVec<[_; 32]> = arguments.into_iter().collect();
        self.compute_with(program, dst, rect, &arguments)
    }

    pub(crate) fn compute_with(
        &self,
        program: ProgramId,
        dst: Option<ArrayId>,
        rect: Rect,
        arguments: &[(&str, Value)],
    ) -> Result<()> {
        let dst = if dst.is_some() { dst } else { self.window_array(program)? };
        self.enqueue(|state| {
            let mut call = std::mem::take(&mut state.call);
            let checked = self.check(state, program, dst, rect, arguments, &mut call);
            if let Ok(rect) = checked {
                state.send_call(program, rect, &mut call);
            }
            state.call = call;
            checked.map(drop)
        })
    }

    /// Fills `call`, and returns the box with its zeros resolved.
    fn check(
        &self,
        state: &State,
        id: ProgramId,
        dst: Option<ArrayId>,
        rect: Rect,
        arguments: &[(&str, Value)],
        call: &mut CheckedCall,
    ) -> Result<Rect> {
        let program = state.programs.get(&id).ok_or_else(unknown_program)?;
        let interface = &program.kernel.interface;
        let size = match dst {
            Some(dst) => state.array(dst)?.size,
            None => self.size_without_dst(interface, rect)?,
        };
        let rect = rect.within(size)?;

        let (mut inputs, mut outputs) = ([None; INPUTS_AND_OUTPUTS], [None; INPUTS_AND_OUTPUTS]);
        outputs[0] = dst;
        call.constants.clear();
        call.met.clear();
        for &(name, Value(given)) in arguments {
            match (program.names.find(name, interface)?, given) {
                ((Named::Input(index), _), Given::Array(array)) => {
                    let input = &interface.inputs[index];
                    let cell = state.array(array).map_err(|cause| error!(Handle, "input '{name}': {cause}"))?.cell;
                    ensure!(
                        cell.scalar() == input.scalar,
                        Binding,
                        "'{name}' was given an array of {cell}, but the shader declares a sampler of {}",
                        input.scalar
                    );
                    input.unit.into_iter().for_each(|unit| inputs[unit as usize] = Some(array));
                }
                ((Named::Output(0), _), Given::Array(_)) => {
                    bail!(Binding, "'{name}' is the first output, which goes to dst and is not passed by name")
                }
                ((Named::Output(index), _), Given::Array(array)) => outputs[index] = Some(array),
                ((Named::Constant { index, offset }, depth), Given::Constant(cell, words)) => {
                    let constant = &interface.constants[index];
                    let words = constant_words(constant, depth, name, cell, words)?;
                    call.met.extend(constant.requirement.filter(|first| program.unset.contains(first)));
                    call.constants.push((offset, cell.components() as u8, words));
                }
                ((named, _), _) => return Err(wrong_kind(name, named, interface)),
            }
        }

        call.ports.clear();
        for (unit, (_, input)) in interface.used_inputs().enumerate() {
            let missing =
                || error!(Binding, "the shader reads the input '{}', but the call does not give it", input.name);
            call.ports.push(Port::Input(unit, inputs[unit].ok_or_else(missing)?));
        }
        for (index, output) in interface.outputs.iter().enumerate() {
            if let Some(array) = outputs[index] {
                state.check_output(output, array, size)?;
                ensure!(
                    !outputs[..index].contains(&Some(array)),
                    Binding,
                    "the output '{}' shares its array with another output",
                    output.name
                );
            }
            call.ports.push(Port::Output(index, outputs[index].filter(|_| output.is_written)));
        }
        let (bound, limit) = (outputs[..interface.outputs.len()].iter().flatten().count(), self.info.max_outputs);
        ensure!(bound <= limit as usize, Limit, "the call has {bound} outputs, and this device writes {limit}");
        for (index, buffer) in interface.used_buffers().enumerate() {
            call.ports.push(Port::Buffer(index, state.buffers.resolve(buffer)?));
        }
        for (index, (_, counter)) in interface.used_counters().enumerate() {
            call.ports.push(Port::Counter(index, state.counters.resolve(counter)?));
        }
        if program.requires_constants && !program.unset.is_empty() {
            call.met.sort_unstable();
            let mut unset =
                program.unset.iter().copied().filter(|first| call.met.binary_search(first).is_err()).peekable();
            if unset.peek().is_some() {
                return Err(never_set(unset, interface));
            }
        }
        Ok(rect)
    }

    /// The size that the box must fit in when there is no array.
    fn size_without_dst(&self, interface: &Interface, rect: Rect) -> Result<Extent> {
        if let Some(output) = interface.outputs.first() {
            bail!(Argument, "the call has no array to write, but the shader has the output '{}'", output.name);
        }
        ensure!(
            rect.cells() > 0,
            Argument,
            "the call has no array to write, so its box needs an explicit width and height"
        );
        self.check_size(rect.x.saturating_add(rect.width), rect.y.saturating_add(rect.height))?;
        Ok(Extent::splat(self.info.max_size))
    }
}

impl State {
    fn check_output(&self, Output { name, cell, .. }: &Output, array: ArrayId, size: Extent) -> Result<()> {
        let shape = self.array(array).map_err(|cause| error!(Handle, "output '{name}': {cause}"))?;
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

    /// What a launch asks of the device, with the program's constants and connections as they are now.
    fn work_of(&self, program: ProgramId) -> Work {
        let ProgramState { kernel, parameters, ports, .. } = &self.programs[&program];
        let (traits, mut loops) = (&kernel.traits, FxHasher::default());
        if traits.has_loop {
            let words = traits.loop_constants.iter().flat_map(|words| &parameters[words.clone()]);
            words.for_each(|&word| loops.write_u32(magnitude(word)));
            for port in ports {
                match *port {
                    Port::Input(_, array) if traits.reads_sizes => {
                        self.arrays[&array].size.sides().for_each(|side| loops.write_u32(side.ilog2()));
                    }
                    Port::Buffer(_, buffer) => loops.write_u32(self.buffers.size(buffer).map_or(0, usize::ilog2)),
                    _ => {}
                }
            }
        }
        let is_erratic = traits.loops_follow_data || traits.data_guards_a_loop;
        Work::Launch { program, loops: loops.finish(), is_erratic }
    }

    fn send_call(&mut self, program: ProgramId, rect: Rect, call: &mut CheckedCall) {
        let ProgramState { parameters, ports, unset, .. } =
            self.programs.get_mut(&program).expect("the id was checked");
        call.met.iter().for_each(|first| _ = unset.remove(first));
        for &(offset, length, words) in &call.constants {
            let (known, given) = (&mut parameters[offset as usize..][..length.into()], &words[..length.into()]);
            if known != given {
                known.copy_from_slice(given);
                self.queue.push(Command::SetConstant { program, offset, length, words });
            }
        }
        for (place, &port) in call.ports.iter().enumerate() {
            if ports.get(place) != Some(&port) {
                self.queue.push(Command::Connect(program, port));
            }
        }
        ports.clone_from(&call.ports);
        self.queue.expect(self.work_of(program), rect.cells());
        self.queue.send(Command::Compute(program, rect));
    }
}

/// Differs between two words of which one is twice the other, whether they are integers or floats.
fn magnitude(word: u32) -> u32 {
    const FLOAT_FRACTION_BITS: u32 = f32::MANTISSA_DIGITS - 1;
    (word >> FLOAT_FRACTION_BITS) << 8 | (word as i32).unsigned_abs().leading_zeros()
}
