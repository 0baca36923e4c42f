//! What a chain asks of a device, for the tuner to choose its tiles by.

use rustc_hash::FxHashSet;

use super::chain::{Chain, Values};
use super::flow::Flow;
use crate::compiler::analysis::effort;
use crate::compiler::ir::{self, Block, Kind, Rim, Stmt};
use crate::compiler::schedule::Overlap;
use crate::compiler::spirv::Module;

/// For one cell and one turn. Data is counted in words.
#[derive(Clone, Debug)]
pub(crate) struct Profile {
    pub(crate) overlap: Overlap,
    /// For each step, the rims that pass through shared memory.
    pub(crate) rims: Vec<Vec<Rim>>,
    /// For each step, the share of the cells that its box has.
    pub(crate) shares: Vec<f32>,
    pub(crate) operations: f32,
    /// The most that it keeps in registers at once.
    pub(crate) live: u32,
    /// What a sweep keeps beside that, for each of its turns.
    pub(crate) trailing: u32,
    /// The sources that are fetched before the first turn.
    pub(crate) held: u32,
    /// The reads of textures that the steps make.
    pub(crate) fetches: u32,
    /// What comes from memory, and what goes there.
    pub(crate) loaded: u32,
    pub(crate) stored: u32,
}

impl Profile {
    pub(super) fn new(chain: &Chain, flow: &Flow, (steps, module): (&[Block], &Module), stored: Values) -> Self {
        let words = |values: &mut dyn Iterator<Item = usize>| {
            values.map(|value| chain.values[value].cell.stored().components() as u32).sum::<u32>()
        };
        let mut fetches = FxHashSet::default();
        for block in steps {
            ir::walk(block, &mut |stmt| match stmt {
                Stmt::Let(_, inst) if matches!(inst.kind, Kind::Near { input, .. } if flow.held.has(input)) => {}
                Stmt::Let(_, inst) if inst.reads_input() => _ = fetches.insert(inst),
                _ => {}
            });
        }
        let held: Values = chain.sources().filter(|&source| flow.held.has(source)).collect();
        let unchanging: Values = held.iter().filter(|&source| chain.repeats() && !chain.is_fleeting(source)).collect();
        let lasting = stored.with(unchanging).with(chain.carries().map(|carry| carry.1).collect());
        let live_at = |step: usize| {
            let made = held.with(chain.steps[..=step].iter().flat_map(|step| step.writes()).collect());
            let needed = lasting.with(chain.steps[step..].iter().flat_map(|step| step.reads()).collect());
            words(&mut made.iter().filter(|&value| needed.has(value)))
        };
        let shares: Vec<f32> =
            chain.steps.iter().map(|step| step.rect.cells() as f32 / chain.size().cells() as f32).collect();
        let operations =
            steps.iter().zip(&shares).map(|(block, share)| share * effort::operations(block, module) as f32);
        Self {
            overlap: flow.overlap.clone(),
            rims: flow.rims(),
            operations: operations.sum(),
            shares,
            live: (0..steps.len()).map(live_at).max().unwrap_or(0),
            trailing: flow.trailing_words(),
            held: words(&mut held.iter()),
            fetches: fetches.len() as u32,
            loaded: words(&mut chain.sources().filter(|&source| chain.values[source].size == chain.size())),
            stored: words(&mut stored.iter()),
        }
    }
}
