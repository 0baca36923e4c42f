//! What a kernel computes for one cell, apart from how it is scheduled and from the device.

use std::collections::BTreeMap;

use super::reflected::Kernel;
use crate::compiler::analysis::{self, Footprint};
use crate::compiler::interface::Interface;
use crate::compiler::ir::{self, Block, Body, Legend};
use crate::compiler::lower::{position, reads};
use crate::compiler::schedule::{self, Givens};
use crate::compiler::spirv::Module;
use crate::compiler::target::{Known, Linkage};
use crate::error::Result;

pub(super) struct Routine {
    pub(super) module: Module,
    pub(super) block: Block,
    pub(super) body: Body,
}

impl Kernel {
    pub(super) fn routine(&self, linkage: Linkage) -> Result<Routine> {
        self.routine_in(Module::parse(&self.spirv)?, linkage)
    }

    /// For a module that has the kernel in it.
    pub(super) fn routine_in(&self, mut module: Module, linkage: Linkage) -> Result<Routine> {
        let ((mut block, body), interface) = (ir::build(&mut module, self.entry)?, &self.interface);
        let (results, known) = (body.results(self.is_checked), &Known::default());
        let mut pass = |name, pass: &dyn Fn(Block, &mut ir::Code<'_>) -> Result<()>| {
            ir::run_pass(name, &mut block, &mut module, pass)
        };
        pass("position", &|block, code| position::lower(block, code, self.position, linkage))?;
        pass("reads", &|block, code| reads::lower(block, code, interface, linkage))?;
        pass("simplify", &|block, code| {
            schedule::simplify(block, code, &results, Givens { interface, tables: &body.tables, known })
        })?;
        Ok(Routine { module, block, body })
    }

    /// The routine as text, after what it reads. Must run on a compiler thread.
    pub(crate) fn print(&self) -> Result<String> {
        let routine = self.routine(Linkage::usual(&self.interface))?;
        let legend = routine.legend(&self.interface);
        let reads = routine
            .footprints()
            .into_iter()
            .map(|(input, footprint)| format!("// {} is read at {footprint}\n", legend.inputs[input]));
        Ok(reads.chain([ir::print(&routine.block, &routine.module, &legend)]).collect())
    }
}

impl Routine {
    pub(super) fn footprints(&self) -> BTreeMap<usize, Footprint> {
        analysis::footprints(&self.block, &self.module)
    }

    pub(super) fn legend(&self, interface: &Interface) -> Legend {
        let text = |name: &str| name.escape_debug().to_string();
        let outputs = interface.outputs.iter().filter_map(|output| {
            Some((*self.body.outputs.get(&output.variable)?, text(output.name.split('[').next()?)))
        });
        let loops = analysis::counted_loops(&self.block, &self.module).into_iter();
        Legend {
            inputs: interface.inputs.iter().map(|input| text(&input.name)).collect(),
            slots: outputs.chain(self.body.discarded.map(|slot| (slot, "discarded".into()))).collect(),
            loops: loops
                .map(|counted| counted.map_or("does not count".into(), |counted| counted.to_string()))
                .collect(),
        }
    }
}
