//! The tiles that are worth trying for a chain, the most promising first. It uses no GL.

use super::model;
use crate::compiler::Variant;
use crate::compiler::fusion::{Fusion, Obstacle, Profile};
use crate::error::Result;
use crate::runtime::tuning::{self, Device};

const GROUPS: [[u32; 2]; 5] = [[32, 8], [16, 16], [32, 16], [32, 4], [16, 8]];
const BLOCKS: [[u32; 2]; 7] = [[1, 1], [1, 2], [2, 2], [2, 4], [4, 4], [2, 8], [4, 8]];
/// The slices that a group may sweep through, and the turns that its shader may have code for.
const SWEEPS: [u32; 5] = [8, 16, 32, 64, 128];
const MAX_SWEPT_TURNS: usize = 4;
const MAX_CANDIDATES: usize = 8;
/// A tile that the model takes for this much slower than another is not worth its compile.
const HOPELESS: f32 = 1.3;
/// The first candidate must compile soon: its block has at most so many cells, and so many operations.
const QUICK_BLOCK: u32 = 16;
const QUICK_OPERATIONS: f32 = 700.0;
/// What OpenGL 4.3 promises.
const MAX_OUTPUTS: usize = 8;

/// The obstacle that cuts a chain into smaller ones.
pub(super) fn in_parts(Fusion { chain, .. }: &Fusion, reason: impl Into<String>) -> Obstacle {
    let steps = chain.steps.len();
    Obstacle::at(if chain.repeats() || chain.fold.is_some() { steps } else { steps.div_ceil(2) }, reason)
}

pub(super) fn none_fits(fusion: &Fusion) -> Obstacle {
    in_parts(fusion, "no tile can hold the calls together")
}

/// It is never empty. No group so far has had more than `most_turns`. Must run on a compiler thread.
pub(super) fn list(
    fusion: &Fusion,
    device: Device,
    most_turns: usize,
    is_forced: bool,
) -> Result<Result<Vec<Variant>, Obstacle>> {
    let (chain, is_gpu) = (&fusion.chain, device.is_gpu);
    if chain.outputs(fusion.stored).count() + usize::from(chain.fold.is_some()) > MAX_OUTPUTS {
        return Ok(Err(in_parts(fusion, "the calls have too many results")));
    }
    let (direct, holding) = match fusion.survey()? {
        Ok(profiles) => profiles,
        Err(obstacle) => return Ok(Err(obstacle)),
    };
    let candidates = if direct.overlap.is_open() {
        let for_device = |is_gpu| {
            let variants = tuning::inline_variants(direct.fetches > direct.loaded, chain.size(), is_gpu);
            variants.into_iter().filter(|variant| chain.fold.is_none_or(|fold| variant.cells()[1] == fold.rows))
        };
        // A GPU's first shape can be forced on any device, so that it is tested.
        let inline = for_device(is_gpu).chain(for_device(true).take(usize::from(is_forced && !is_gpu)));
        let holds = chain.repeats() && holding.is_some_and(|it| it.overlap.borders == direct.overlap.borders);
        inline.map(|variant| if holds { variant.holding() } else { variant }).collect()
    } else if is_gpu || is_forced {
        shortlist(&ranked(fusion, &direct, holding.as_ref(), device.lanes, most_turns), &direct, is_forced)
    } else {
        let passes = |rims: &Vec<_>| rims.iter().any(|&rim| rim != Default::default());
        let step = direct.rims.iter().position(passes).filter(|&step| step > 0).unwrap_or(chain.steps.len());
        return Ok(Err(Obstacle::at(step, "on a software renderer, fusing calls that read neighbours does not pay")));
    };
    Ok(if candidates.is_empty() { Err(none_fits(fusion)) } else { Ok(candidates) })
}

/// Every shape of tile that can run, with its clocks for a turn, the quickest first.
fn ranked(
    fusion: &Fusion,
    direct: &Profile,
    holding: Option<&Profile>,
    lanes: u32,
    most_turns: usize,
) -> Vec<(f32, Variant)> {
    let (mut ranked, sooner) = (Vec::new(), |a: &(f32, Variant), b: &(f32, Variant)| a.0.total_cmp(&b.0));
    for (profile, holds) in [(direct, false)].into_iter().chain(holding.map(|profile| (profile, true))) {
        let (overlap, depth) = (&profile.overlap, profile.overlap.size[2]);
        for (group, cells) in GROUPS.into_iter().flat_map(|group| BLOCKS.map(|cells| (group, cells))) {
            let Some(variant) = fitted(profile, group, cells, lanes) else { continue };
            let variant = if holds { variant.holding() } else { variant.gathering() };
            let turns = (1..=overlap.margins.len()).filter(|&turns| turns > 1 || !fusion.chain.repeats());
            let timed = |variant: Variant, turns: usize| {
                let variant = variant.with_room(model::room(profile, variant));
                Some((model::clocks(profile, variant, turns, fusion.target.shared_words)?, variant))
            };
            if !overlap.needs_sweep() {
                ranked.extend(turns.filter_map(|turns| timed(variant, turns)).min_by(sooner));
                continue;
            }
            // A sweep's turns are part of its shader, so each number is a candidate of its own.
            for turns in turns.take_while(|&turns| turns <= most_turns.clamp(2, MAX_SWEPT_TURNS)) {
                let sweeps =
                    SWEEPS.map(|slices| variant.sweeping(depth.div_ceil(depth.div_ceil(slices)), turns as u32));
                ranked.extend(sweeps.into_iter().filter_map(|sweep| timed(sweep, turns)).min_by(sooner));
            }
        }
    }
    ranked.sort_by(sooner);
    ranked
}

/// If one is to be forced, the hopeless ones stay, so that those are tested too.
fn shortlist(ranked: &[(f32, Variant)], direct: &Profile, is_forced: bool) -> Vec<Variant> {
    let is_quick =
        |variant: Variant| variant.block() <= QUICK_BLOCK && model::operations(direct, variant) <= QUICK_OPERATIONS;
    let mut chosen: Vec<Variant> = ranked.iter().map(|it| it.1).find(|&it| is_quick(it)).into_iter().collect();
    for &(_, variant) in ranked.iter().filter(|(clocks, _)| is_forced || *clocks < HOPELESS * ranked[0].0) {
        // The model errs alike for like blocks, so each block is tried in its two best forms only.
        if !chosen.contains(&variant) && chosen.iter().filter(|other| other.cells() == variant.cells()).count() < 2 {
            chosen.push(variant);
        }
    }
    chosen.truncate(MAX_CANDIDATES);
    chosen
}

/// The shape, with its group cut down where the tile would be larger than the array.
fn fitted(profile: &Profile, group: [u32; 2], cells: [u32; 2], lanes: u32) -> Option<Variant> {
    let group = [0, 1].map(|axis| group[axis].min(profile.overlap.size[axis] / cells[axis]));
    let variant = Some(Variant::compute(group, cells).packed()).filter(|_| !group.contains(&0))?;
    let variant = if cells[0] > 1 { variant.relayed() } else { variant };
    Some(if lanes > 0 && lanes.is_multiple_of(group[0]) { variant.shuffling(lanes) } else { variant })
}
