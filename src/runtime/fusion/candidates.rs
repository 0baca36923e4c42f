//! The tiles that are worth trying for a chain, the most promising first. It uses no GL.
//!
//! They are ranked by a rough model of a large GPU, in clocks of one of its multiprocessors. Trials have the last word.

use crate::compiler::fusion::{Fusion, Obstacle, Profile};
use crate::compiler::{Border, Variant};
use crate::error::Result;
use crate::runtime::tuning;

const GROUPS: [[u32; 2]; 6] = [[32, 8], [32, 4], [16, 16], [16, 8], [64, 4], [32, 16]];
const BLOCKS: [[u32; 2]; 11] =
    [[1, 1], [1, 2], [1, 4], [1, 8], [1, 16], [2, 2], [2, 4], [2, 8], [4, 4], [4, 8], [8, 8]];
const MAX_CANDIDATES: usize = 8;
/// What OpenGL 4.3 promises.
const MAX_INVOCATIONS: u32 = 1024;
const MAX_OUTPUTS: usize = 8;

/// The obstacle that cuts a chain into smaller ones.
pub(super) fn in_parts(Fusion { chain, .. }: &Fusion, reason: impl Into<String>) -> Obstacle {
    let steps = chain.steps.len();
    Obstacle::at(if chain.repeats() || chain.fold.is_some() { steps } else { steps.div_ceil(2) }, reason)
}

pub(super) fn none_fits(fusion: &Fusion) -> Obstacle {
    in_parts(fusion, "no tile can hold the calls together")
}

/// It is never empty. Must run on a compiler thread.
pub(super) fn list(fusion: &Fusion, is_gpu: bool, is_forced: bool) -> Result<Result<Vec<Variant>, Obstacle>> {
    let chain = &fusion.chain;
    if fusion.stored.iter().count() + usize::from(chain.fold.is_some()) > MAX_OUTPUTS {
        return Ok(Err(in_parts(fusion, "the calls have too many results")));
    }
    let (direct, holding) = match fusion.survey()? {
        Ok(profiles) => profiles,
        Err(obstacle) => return Ok(Err(obstacle)),
    };
    let candidates = if direct.overlap.borders == [Border::Open; 2] {
        let mut inline = tuning::inline_variants(direct.fetches > direct.loaded, is_gpu);
        inline.retain(|variant| chain.fold.is_none_or(|fold| variant.cells()[1] == fold.rows));
        let holds = chain.repeats() && holding.is_some_and(|it| it.overlap.borders == direct.overlap.borders);
        inline.into_iter().map(|variant| if holds { variant.holding() } else { variant }).collect()
    } else if is_gpu || is_forced {
        tiles(fusion, &direct, holding.as_ref())
    } else {
        let passes = |rims: &Vec<_>| rims.iter().any(|&rim| rim != Default::default());
        let step = direct.rims.iter().position(passes).filter(|&step| step > 0).unwrap_or(chain.steps.len());
        return Ok(Err(Obstacle::at(step, "on a software renderer, fusing calls that read neighbours does not pay")));
    };
    Ok(if candidates.is_empty() { Err(none_fits(fusion)) } else { Ok(candidates) })
}

fn tiles(fusion: &Fusion, direct: &Profile, holding: Option<&Profile>) -> Vec<Variant> {
    let mut ranked = Vec::new();
    for (profile, holds) in [(direct, false)].into_iter().chain(holding.map(|profile| (profile, true))) {
        for (group, cells) in GROUPS.into_iter().flat_map(|group| BLOCKS.map(|cells| (group, cells))) {
            let Some(variant) = fitted(profile, group, cells) else { continue };
            let variant = if holds { variant.holding() } else { variant.gathering() };
            let turns = (1..=profile.overlap.margins.len()).filter(|&turns| turns > 1 || !fusion.chain.repeats());
            let clocks = turns.filter_map(|turns| clocks(profile, variant, turns, fusion.target.shared_words));
            ranked.extend(clocks.reduce(f32::min).map(|clocks| (clocks, variant)));
        }
    }
    ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
    // The model errs alike for like blocks, so each block is tried in its two best forms only.
    let mut chosen: Vec<Variant> = Vec::new();
    for (_, variant) in ranked {
        if !chosen.contains(&variant) && chosen.iter().filter(|other| other.cells() == variant.cells()).count() < 2 {
            chosen.push(variant);
        }
    }
    chosen.truncate(MAX_CANDIDATES);
    chosen
}

/// The shape, with its group cut down where the tile would be larger than the array.
fn fitted(profile: &Profile, mut group: [u32; 2], cells: [u32; 2]) -> Option<Variant> {
    for axis in [0, 1] {
        group[axis] = group[axis].min(profile.overlap.size[axis] / cells[axis]);
    }
    let variant = Variant::compute(group, cells).packed();
    (1..=MAX_INVOCATIONS)
        .contains(&(group[0] * group[1]))
        .then(|| if cells[0] > 1 { variant.relayed() } else { variant })
}

const MULTIPROCESSORS: f32 = 128.0;
const LANES: f32 = 32.0;
/// A multiprocessor's registers, and the most that an invocation can have.
const REGISTERS: f32 = 65536.0;
const MAX_REGISTERS: f32 = 230.0;
const SHARED_WORDS: f32 = 50_000.0;
/// The clocks of one instruction for all lanes.
const OPERATION: f32 = 0.25;
const SHARED_ACCESS: f32 = 1.0;
const TEXTURE_ACCESS: f32 = 5.0;
/// The clocks for a word from memory, with all multiprocessors at work.
const MEMORY_WORD: f32 = 0.0025;
const LAUNCH: f32 = 5000.0;
/// What a lone group waits for memory, and for each exchange.
const MEMORY_LATENCY: f32 = 2500.0;
const EXCHANGE_LATENCY: f32 = 120.0;

/// The clocks of one turn, if such a launch is possible.
fn clocks(profile: &Profile, variant: Variant, turns: usize, shared_limit: u32) -> Option<f32> {
    let tiling = variant.tiling();
    let (_, [across, down]) = profile.overlap.lay(tiling.tile(), turns)?;
    let ([columns, rows], invocations) = (tiling.cells, (tiling.group[0] * tiling.group[1]) as f32);
    let (cells, turns) = ((columns * rows) as f32, turns as f32);

    let relay = if tiling.is_relayed() { tiling.relay_words() } else { 0 };
    let largest = profile.rims.iter().flatten().map(|rim| rim.words(tiling)).fold(relay, u32::max);
    let shared = profile.rims.iter().map(|rims| rims.iter().map(|rim| rim.words(tiling)).sum()).fold(relay, u32::max);
    let (mut accesses, mut borrowed, mut exchanges) = (0.0, 0.0f32, 0.0);
    for (rims, share) in profile.rims.iter().zip(&profile.shares) {
        let halo = |depths: [[u8; 2]; 2]| [0, 1].map(|axis| f32::from(depths[axis][0] + depths[axis][1]));
        let loads: f32 =
            rims.iter().map(|rim| halo(rim.depths)).map(|[x, y]| x * rows as f32 + y * columns as f32).sum();
        let stores = rims.iter().map(|rim| rim.words(tiling)).sum::<u32>() as f32 / invocations;
        (accesses, borrowed) = (accesses + share * (loads + stores), borrowed.max(loads));
        exchanges += f32::from(loads > 0.0);
    }
    let registers = 24.0 + 1.3 * profile.live as f32 * cells + 0.5 * borrowed;
    let resident = (REGISTERS / registers / invocations)
        .min(SHARED_WORDS / shared.min(shared_limit) as f32)
        .min(2048.0 / invocations)
        .floor();
    if registers > MAX_REGISTERS || largest > shared_limit || resident < 1.0 {
        return None;
    }

    let issue = OPERATION * (profile.operations * cells + accesses + 8.0 * exchanges);
    let fetches = TEXTURE_ACCESS * profile.fetches as f32 * cells / cells.sqrt().min(3.0);
    let turn = issue.max(SHARED_ACCESS * accesses).max(fetches) + 0.3 * issue.min(SHARED_ACCESS * accesses);
    let ends = TEXTURE_ACCESS * cells * (profile.held + profile.stored) as f32;
    let busy = (invocations / LANES).ceil() * (turn * turns + ends);
    let groups = ((across * down) as f32 / MULTIPROCESSORS).ceil();
    let waiting = (groups / resident).ceil() * (MEMORY_LATENCY + EXCHANGE_LATENCY * exchanges * turns);
    let [width, height] = profile.overlap.size.map(|side| side as f32);
    let (computing, moving) =
        (groups * busy + waiting, MEMORY_WORD * width * height * (profile.loaded + profile.stored) as f32);
    Some((LAUNCH + computing.max(moving) + 0.3 * computing.min(moving)) / turns)
}
