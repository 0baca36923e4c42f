//! Runs one launch: gathers what it is connected to, runs its program, and records what that did to each.

use super::call::Call;
use super::gpu::Gpu;
use super::plan::{Constants, Delivery, Draft, Launch, OutputPlan, Port, Resource};
use super::program::Program;
use crate::error::Result;
use crate::id::ProgramId;

/// A launch of this many cells is started at once. Smaller ones wait to be sent together.
const PROMPT_CELLS: usize = 1 << 21;

pub(crate) struct Instance {
    pub(crate) program: Program,
    pub(crate) draft: Draft,
    call: Call,
    /// Those that the call's parameters hold.
    constants: Constants,
}

impl Instance {
    pub(crate) fn new(id: ProgramId, program: Program) -> Box<Self> {
        let (interface, discards) = (&program.kernel.interface, program.kernel.traits.discards);
        let constants = Constants::new(&interface.parameters);
        Box::new(Self {
            draft: Draft::new(id, constants.clone(), discards),
            call: Call::new(interface),
            constants,
            program,
        })
    }
}

impl Gpu {
    pub(crate) fn compute(&mut self, launch: &Launch) {
        let mut instance = self.programs.remove(&launch.program).expect("the id was checked");
        let outcome = self.run(&mut instance, launch);
        instance.call.release();
        self.programs.insert(launch.program, instance);

        for written in launch.writes() {
            let (is_whole, audit) = (launch.replaces(written), self.audits);
            match written {
                Resource::Array(id) => self.array(id).wrote(is_whole, &outcome, audit),
                Resource::Buffer(id) => {
                    self.buffers.get_mut(&id).expect("the id was checked").wrote(is_whole, &outcome, audit)
                }
                Resource::Counter(id) => {
                    self.counters.get_mut(&id).expect("the id was checked").wrote(is_whole, &outcome, audit)
                }
            }
        }
        self.last_output = launch.dst().or(self.last_output);
        if launch.rect.cells() >= PROMPT_CELLS {
            self.flush();
        }
    }

    fn run(&mut self, Instance { program, call, constants, .. }: &mut Instance, launch: &Launch) -> Result<()> {
        launch.constants.write_over(constants, &mut call.parameters);
        constants.clone_from(&launch.constants);
        let interface = &program.kernel.interface;
        let mut counter_words = interface.used_counters().map(|(index, _)| interface.counter_word(index));
        for port in launch.ports() {
            match port {
                Port::Input(array, _) => call.inputs.push(self.source(array)?),
                Port::Output(_) => {}
                Port::Buffer { buffer, is_written } => {
                    call.buffers.push((self.buffers[&buffer].trusted()?.clone(), is_written))
                }
                Port::Counter { counter, .. } => {
                    call.parameters[counter_words.next().expect("each has a word")] =
                        *self.counters[&counter].trusted()?
                }
            }
        }
        drop(counter_words);

        let (plan, rect) = (OutputPlan::of(launch), launch.rect);
        (call.rect, call.shift, call.height) = (rect, plan.shift(), plan.height());
        for output in launch.outputs() {
            let texture = self.texture(output, !launch.replaces(Resource::Array(output)))?;
            if plan.delivery(output, self.array(output).value.is_shared) == Delivery::Direct {
                call.outputs.push(texture);
                continue;
            }
            let pool = &mut self.workshop.pool;
            let scratch = if plan.is_whole {
                pool.take(texture.cell, texture.size)
            } else {
                pool.take_scratch(texture.cell, call.stored_extent())
            }?;
            if launch.discards {
                self.workshop.copy(&scratch, call.stored_rect().origin(), &texture, rect)?;
            }
            call.outputs.push(scratch);
        }

        program.run(call, launch.linkage(), &mut self.workshop)?;

        let stored = call.stored_rect();
        for (output, mut scratch) in launch.outputs().zip(call.outputs.drain(..)) {
            if plan.delivery(output, self.array(output).value.is_shared) != Delivery::Direct {
                self.take_cells(output, &mut scratch, stored, rect)?;
                self.workshop.pool.give_back(scratch);
            }
        }
        Ok(())
    }
}
