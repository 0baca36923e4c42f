//! Two kernels as one, where the second reads what the first writes.

use super::checked::{Kernel, Stage};
use crate::cell::CellType;
use crate::compiler::analysis::{Footprint, Traits};
use crate::compiler::ir::{self, Block, Body, Inst, Kind, Parameter, Stmt};
use crate::compiler::reflect;
use crate::compiler::schedule::Feed;
use crate::compiler::spirv::Module;
use crate::compiler::target::Linkage;
use crate::error::{Result, ensure};

impl Kernel {
    /// The kernel that gives the bits of this one followed by `next`, where an array of `cell` would have passed from
    /// this one's `output` to that one's `input`. The error says why not. Must run on a compiler thread.
    #[cfg_attr(not(test), expect(dead_code, reason = "the planner does not fuse launches"))]
    pub(crate) fn joined(&self, output: usize, cell: CellType, next: &Self, input: usize) -> Result<Self> {
        [self, next].into_iter().try_for_each(Self::check_stands_apart)?;
        next.check_reads_own_cell(input)?;
        let given = &self.interface.outputs[output];
        let fits = [given.cell.scalar(), next.interface.inputs[input].scalar] == [cell.scalar(); 2];
        ensure!(
            given.is_written && fits && cell.components() <= given.cell.components(),
            Binding,
            "'{}' cannot fill an array of {cell} for it",
            given.name
        );

        let mut module = Module::parse(&self.spirv)?;
        let mut renaming = module.absorb(Module::parse(&next.spirv)?);
        let interface = reflect::joined(&self.interface, &next.interface, input, |id| renaming.of(id, &mut module));
        let (inputs_before, outputs_before) = (self.interface.inputs.len(), next.interface.outputs.len());
        let mut stages = self.stages.clone();
        stages.iter_mut().flat_map(|stage| &mut stage.feeds).for_each(|feed| feed.output += outputs_before);
        for stage in &next.stages {
            let own = stage.feeds.iter().map(|feed| Feed { input: inputs_before + feed.input, ..*feed });
            let feeds =
                own.chain([Feed { output: outputs_before + output, input: inputs_before + input, cell }]).collect();
            stages.push(Stage { entry: renaming.of(stage.entry, &mut module), feeds, position: stage.position });
        }

        let spirv = module.assemble();
        let (mut module, mut whole, mut bodies) = (Module::parse(&spirv)?, Block::new(), Body::default());
        for stage in &stages {
            let (block, body) = ir::build(&mut module, stage.entry)?;
            whole.extend(block);
            bodies.append(body);
        }
        let traits = Traits::of(&whole, &bodies, &module, &interface);
        Ok(Self { spirv, stages, interface, traits, is_checked: false })
    }

    /// Fails unless each cell depends only on the inputs, and does nothing but give its outputs.
    fn check_stands_apart(&self) -> Result<()> {
        let obstacles = [
            (!self.interface.buffers.is_empty() || !self.interface.counters.is_empty(), "has buffers or counters"),
            (self.traits.needs_rasteriser.is_some(), "needs the rasteriser"),
            (self.traits.discards, "discards"),
            (self.is_checked, "is checked"),
        ];
        obstacles.into_iter().try_for_each(|(is_met, obstacle)| {
            ensure!(!is_met, Unsupported, "a kernel that {obstacle} cannot be joined");
            Ok(())
        })
    }

    fn check_reads_own_cell(&self, input: usize) -> Result<()> {
        let (routine, name) = (self.routine(Linkage::usual(&self.interface))?, &self.interface.inputs[input].name);
        let footprint = routine.footprints().remove(&input).unwrap_or(Footprint::OWN_CELL);
        ensure!(footprint == Footprint::OWN_CELL, Unsupported, "'{name}' is read at {footprint}");
        let needs_the_array = |Inst { kind, args, .. }: &Inst| match *kind {
            Kind::Parameter(Parameter::Size { input: asked, .. }) => asked == input,
            Kind::Read { input: read, .. } => read == input && routine.module.constant_bits(args[2]) != Some(0),
            _ => false,
        };
        let is_needed =
            ir::contains(&routine.block, |stmt| matches!(stmt, Stmt::Let(_, inst) if needs_the_array(inst)));
        ensure!(!is_needed, Unsupported, "the size or the levels of '{name}' are used");
        Ok(())
    }
}
