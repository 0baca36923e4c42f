//! A fused shader, and its launch for a group.

use std::rc::Rc;

use crate::compiler::fusion::{Chain, Fusion, Values};
use crate::compiler::interface::{MARGINS, TURNS};
use crate::error::Result;
use crate::extent::Extent;
use crate::gl::texture::Texture;
use crate::id::ArrayId;
use crate::rect::Rect;
use crate::runtime::kernels::Kernels;
use crate::runtime::launcher::{Call, Executable};
use crate::runtime::plan::Planner;
use crate::runtime::store::{Owed, Stepwise, Store, Wanted};

pub(super) struct Fused {
    pub(super) executable: Rc<Executable>,
    /// The values that it stores.
    pub(super) stored: Values,
    /// The words of a turn that it takes from the first turn for all.
    pub(super) steady: Vec<usize>,
    /// The turns of a launch at which it is fastest.
    pub(super) turns: usize,
    /// Those of one turn.
    pub(super) seconds: f64,
}

/// Room for the arrays that a launch writes, so that it allocates nothing.
#[derive(Default)]
pub(super) struct Targets {
    stored: Vec<ArrayId>,
    owed: Vec<Owed>,
}

/// A texture for the totals of the chain's fold, if it has one.
pub(super) fn totals(chain: &Chain, kernels: &Kernels) -> Result<Option<Rc<Texture>>> {
    let texture = chain.fold.map(|fold| {
        let (cell, size) = (chain.values[usize::from(fold.value)].cell, chain.size());
        kernels.pool.take(cell, Extent { height: size.height.div_ceil(fold.rows), ..size })
    });
    texture.transpose()
}

impl Fused {
    /// One that has had no trial. `fusion` is what it was made for.
    pub(super) fn new(executable: Rc<Executable>, Fusion { chain, steady, stored, .. }: &Fusion) -> Self {
        let steady = (0..steady.len()).filter(|&word| chain.repeats() && steady[word].is_some()).collect();
        let turns = executable.shader.variant.tiling().sweep.map_or(1, |sweep| sweep.turns as usize);
        Self { executable, stored: *stored, steady, turns, seconds: 0.0 }
    }

    /// A sweep has code for each of its turns, and can make no other number.
    pub(super) fn has_fixed_turns(&self) -> bool {
        self.executable.shader.variant.tiling().sweep.is_some()
    }

    pub(super) fn can_make(&self, turns: usize) -> bool {
        let shader = &self.executable.shader;
        shader.overlap.as_ref().is_some_and(|overlap| overlap.lay(shader.variant.tiling(), turns).is_some())
    }

    /// The most turns up to `limit` that it can make. If it cannot make so few, those that it has.
    pub(super) fn turns_up_to(&self, limit: usize) -> usize {
        (1..=limit).rfind(|&turns| self.can_make(turns)).unwrap_or(self.turns)
    }

    /// Launches it on the call's textures. It [can make](Self::can_make) the turns.
    pub(super) fn launch(&self, stepwise: &Stepwise, call: &mut Call, turns: usize, kernels: &Kernels) -> Result<()> {
        let (shader, tile) = (&self.executable.shader, self.executable.shader.variant.extent());
        let laid = shader.overlap.as_ref().and_then(|overlap| overlap.lay(shader.variant.tiling(), turns));
        let (margins, [across, down, layers]) = laid.expect("it can make the turns");
        call.rect = Rect::new(0, 0, across * tile.width, down * tile.height).in_slices(0, layers * tile.depth);
        call.describe(&stepwise.layout.interface);
        call.parameters[TURNS] = turns as u32;
        call.parameters[MARGINS..][..4].copy_from_slice(margins.as_flattened());
        kernels.launcher.launch(&self.executable, call).map(drop)
    }

    /// Runs the turns that the planner has counted. If it fails, running them one by one is still right.
    pub(super) fn run(
        &self,
        (stepwise, call, targets): (&Rc<Stepwise>, &mut Call, &mut Targets),
        (planner, turns): (&Planner, usize),
        store: &mut Store,
        kernels: &Kernels,
    ) -> Result<()> {
        let outcome = self.connect(&stepwise.chain, call, targets, planner, store, kernels);
        let outcome = outcome.and_then(|()| self.launch(stepwise, call, turns, kernels)).map(|()| {
            let arrays = &mut store.arrays;
            planner.written().iter().for_each(|written| arrays.abandon(written.array));
            arrays.defer(stepwise, call, &targets.owed);
            call.inputs.clear();
            let totals = stepwise.chain.fold.zip(call.outputs.last().cloned());
            let mut outputs = call.outputs.drain(..);
            targets.stored.iter().zip(&mut outputs).for_each(|(&array, texture)| arrays.replace(array, texture));
            outputs.for_each(|texture| kernels.pool.release(texture));
            targets.owed.drain(..).for_each(|owed| arrays.replace(owed.array, owed.wanted.texture));
            if let Some((fold, totals)) = totals {
                arrays.keep_totals(planner.last_arrays()[usize::from(fold.value)], fold.operation, totals);
            }
        });
        call.release();
        targets.stored.clear();
        targets.owed.clear();
        outcome
    }

    fn connect(
        &self,
        chain: &Chain,
        call: &mut Call,
        targets: &mut Targets,
        planner: &Planner,
        store: &mut Store,
        kernels: &Kernels,
    ) -> Result<()> {
        connect_sources(chain, call, planner, store)?;
        targets.stored.extend(self.stored.iter().map(|value| planner.last_arrays()[value]));
        // The textures that earlier groups kept for these come back to the pool in time to be used again.
        let unread = planner
            .written()
            .iter()
            .filter(|written| !chain.sources().any(|it| planner.first_arrays()[it] == written.array));
        unread.for_each(|written| store.arrays.abandon(written.array));
        for &array in &targets.stored {
            call.outputs.push(store.arrays.successor(array, &call.inputs)?);
        }
        for written in planner.written().iter().filter(|written| !targets.stored.contains(&written.array)) {
            let texture = store.arrays.successor(written.array, &call.inputs)?;
            let as_final = chain.finals.iter().find(|&value| planner.last_arrays()[value] == written.array);
            let wanted = Wanted { turn: written.turn, value: written.value, texture };
            targets.owed.push(Owed { array: written.array, wanted, as_final, gap: None });
        }
        for (value, rect) in chain.fringes(self.stored) {
            // After too few turns the value is still in its array, and what is stored of it is not needed.
            call.outputs.push(match targets.owed.iter_mut().find(|owed| owed.as_final == Some(value)) {
                Some(owed) => {
                    owed.gap = Some(rect);
                    owed.wanted.texture.clone()
                }
                None => kernels.pool.take(chain.values[value].cell, chain.size())?,
            });
        }
        call.outputs.extend(totals(chain, kernels)?);
        Ok(())
    }
}

pub(super) fn connect_sources(chain: &Chain, call: &mut Call, planner: &Planner, store: &mut Store) -> Result<()> {
    for source in chain.sources() {
        call.inputs.push(store.arrays.source_but(planner.first_arrays()[source], chain.cover(source))?);
    }
    Ok(())
}
