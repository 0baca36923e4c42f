//! Finds the textures, buffers and words for a launch's ids, and afterwards brings its results into the arrays.

use crate::compiler::interface::Interface;
use crate::error::Result;
use crate::runtime::launcher::Call;
use crate::runtime::plan::{Constants, Launch, OutputPlan, Port};
use crate::runtime::store::Store;

/// A program keeps one, so that a launch allocates nothing, and copies only the constants that changed.
pub(super) struct Wiring {
    call: Call,
    /// Those that the call's parameters hold.
    constants: Constants,
}

impl Wiring {
    pub(super) fn new(interface: &Interface, constants: Constants) -> Self {
        Self { call: Call::new(interface), constants }
    }

    /// Has `run` make the launch's call, and records what that did to all that it writes.
    pub(super) fn around(
        &mut self,
        launch: &Launch,
        interface: &Interface,
        store: &mut Store,
        run: impl FnOnce(&mut Call) -> Result<()>,
    ) {
        let plan = OutputPlan::of(launch);
        let outcome = self.connect(launch, &plan, interface, store).and_then(|()| run(&mut self.call)).and_then(|()| {
            let (stored, at) = (self.call.stored_rect(), launch.rect.origin());
            let mut targets = launch.outputs().zip(self.call.outputs.drain(..));
            targets.try_for_each(|(array, target)| store.arrays.deliver(array, &plan, target, stored, at))
        });
        self.call.release();
        launch.writes().for_each(|written| store.wrote(written, launch.replaces(written), &outcome));
    }

    fn connect(
        &mut self,
        launch: &Launch,
        plan: &OutputPlan<'_>,
        interface: &Interface,
        store: &mut Store,
    ) -> Result<()> {
        let call = &mut self.call;
        launch.constants.write_over(&self.constants, &mut call.parameters);
        self.constants = launch.constants.clone();
        let mut counter_words = interface.used_counters().map(|(index, _)| interface.counter_word(index));
        for port in launch.ports() {
            match port {
                Port::Input(array, _) => call.inputs.push(store.arrays.source(array)?),
                Port::Output(_) => {}
                Port::Buffer { buffer, is_written } => call.buffers.push((store.buffers.source(buffer)?, is_written)),
                Port::Counter { counter, .. } => {
                    call.parameters[counter_words.next().expect("each has a word")] = store.counters.source(counter)?;
                }
            }
        }
        (call.rect, call.shift) = (launch.rect, plan.shift());
        [call.width, call.height] = plan.extent().by_axis();
        for array in launch.outputs() {
            call.outputs.push(store.arrays.target(array, launch, plan, call.stored_rect())?);
        }
        Ok(())
    }
}
