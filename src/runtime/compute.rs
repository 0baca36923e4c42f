//! One compute call: gathers what the program is connected to, runs it, and records what that did to each.

use super::call::Call;
use super::gpu::Gpu;
use super::program::Program;
use super::queue::command::Port;
use crate::compiler::Kernel;
use crate::compiler::target::Linkage;
use crate::error::Result;
use crate::extent::Point;
use crate::id::{ArrayId, BufferId, CounterId, ProgramId};
use crate::rect::Rect;

/// A launch of this many cells is started at once. Smaller ones wait to be sent together.
const PROMPT_CELLS: usize = 1 << 21;

/// A program with its connections.
pub(crate) struct Instance {
    pub(crate) program: Program,
    pub(crate) call: Call,
    inputs: Vec<ArrayId>,
    outputs: Vec<Option<ArrayId>>,
    buffers: Vec<BufferId>,
    counters: Vec<CounterId>,
}

impl Instance {
    pub(crate) fn new(program: Program) -> Box<Self> {
        let interface = &program.kernel.interface;
        Box::new(Self {
            call: Call::new(interface),
            inputs: vec![ArrayId(0); interface.used_inputs().count()],
            outputs: vec![None; interface.outputs.len()],
            buffers: vec![BufferId(0); interface.used_buffers().count()],
            counters: vec![CounterId(0); interface.used_counters().count()],
            program,
        })
    }

    pub(crate) fn connect(&mut self, port: Port) {
        match port {
            Port::Input(unit, array) => self.inputs[unit] = array,
            Port::Output(index, array) => self.outputs[index] = array,
            Port::Buffer(index, buffer) => self.buffers[index] = buffer,
            Port::Counter(index, counter) => self.counters[index] = counter,
        }
    }
}

impl Gpu {
    pub(crate) fn compute(&mut self, id: ProgramId, rect: Rect) {
        let mut instance = self.programs.remove(&id).expect("the id was checked");
        let kernel = instance.program.kernel.clone();
        let outcome = self.run(&mut instance, &kernel, rect);
        instance.call.release();

        let (interface, audit) = (&kernel.interface, self.audits);
        for &output in instance.outputs.iter().flatten() {
            let array = self.array(output);
            array.wrote(array.value.is_all(rect) && !kernel.traits.discards, &outcome, audit);
        }
        for (id, _) in instance.buffers.iter().zip(interface.used_buffers()).filter(|(_, buffer)| buffer.is_written) {
            self.buffers.get_mut(id).expect("the id was checked").wrote(false, &outcome, audit);
        }
        for (id, _) in
            instance.counters.iter().zip(interface.used_counters()).filter(|(_, (_, counter))| counter.is_written)
        {
            self.counters.get_mut(id).expect("the id was checked").wrote(false, &outcome, audit);
        }
        self.last_output = instance.outputs.first().copied().flatten().or(self.last_output);
        self.programs.insert(id, instance);
        if rect.cells() >= PROMPT_CELLS {
            self.flush();
        }
    }

    fn run(&mut self, instance: &mut Instance, kernel: &Kernel, rect: Rect) -> Result<()> {
        let Instance { program, call, inputs, outputs, buffers, counters } = instance;
        let (interface, discards, mut linkage) = (&kernel.interface, kernel.traits.discards, Linkage::default());
        for (unit, &input) in (0..).zip(&*inputs) {
            call.inputs.push(self.source(input)?);
            linkage.set_edge(unit, self.array(input).value.edge);
        }
        for (id, buffer) in buffers.iter().zip(interface.used_buffers()) {
            call.buffers.push((self.buffers[id].trusted()?.clone(), buffer.is_written));
        }
        for (id, (index, _)) in counters.iter().zip(interface.used_counters()) {
            call.parameters[interface.counter_word(index)] = *self.counters[id].trusted()?;
        }

        // An output that is also an input is written to a scratch texture. Over a whole array the two are then swapped.
        // Otherwise the box is copied back. All outputs share one shift, so with a box all of them go that way.
        let bound = || outputs.iter().flatten().copied();
        let is_in_place = bound().any(|output| inputs.contains(&output));
        let is_whole = bound().next().is_some_and(|output| self.array(output).value.is_all(rect));
        let is_shifted = bound().next().is_none() || (is_in_place && !is_whole);
        (call.rect, call.shift) = (rect, if is_shifted { Call::shift_for(rect) } else { Point::ORIGIN });
        call.height = bound().next().map_or(rect.y + rect.height, |output| self.array(output).value.size.height);
        let is_indirect = |output: ArrayId| is_shifted || inputs.contains(&output);
        for (index, output) in outputs.iter().enumerate() {
            let Some(output) = *output else { continue };
            linkage.bind_output(index);
            let texture = self.texture(output, discards || !is_whole)?;
            if !is_indirect(output) {
                call.outputs.push(texture);
                continue;
            }
            let pool = &mut self.workshop.pool;
            let scratch = if is_whole {
                pool.take(texture.cell, texture.size)
            } else {
                pool.take_scratch(texture.cell, call.stored_extent())
            }?;
            if discards {
                self.workshop.copy(&scratch, call.stored_rect().origin(), &texture, rect)?;
            }
            call.outputs.push(scratch);
        }

        program.run(call, linkage, &mut self.workshop)?;

        let stored = call.stored_rect();
        for (output, mut scratch) in bound().zip(call.outputs.drain(..)).filter(|(output, _)| is_indirect(*output)) {
            self.take_cells(output, &mut scratch, stored, rect)?;
            self.workshop.pool.give_back(scratch);
        }
        Ok(())
    }
}
