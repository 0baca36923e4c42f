//! Guesses how long tiles take on a large GPU, in clocks of one of its multiprocessors. Trials have the last word.
//!
//! The figures were fitted to some 1,500 timings of ten chains on an H100. They are typically off by an eighth.

use crate::compiler::Variant;
use crate::compiler::fusion::{Division, Profile, Rim};

const MULTIPROCESSORS: f32 = 132.0;
const LANES: f32 = 32.0;
/// What a multiprocessor has for the groups that it runs at once. OpenGL gets only a part of its shared memory.
const REGISTERS: f32 = 65536.0;
const SHARED_WORDS: f32 = 12288.0;
const INVOCATIONS: f32 = 2048.0;
/// The most that an invocation can have.
const MAX_REGISTERS: f32 = 200.0;

/// What an instruction takes, for all lanes.
const OPERATION: f32 = 0.15;
const EXCHANGE: f32 = 0.33;
const FETCH: f32 = 0.5;
const STORE: f32 = 20.0;
const LAUNCH: f32 = 11400.0;
/// What a group waits for memory, and as a share of its own instructions. Other groups hide that.
const LATENCY: f32 = 2000.0;
const STALLS: f32 = 0.22;

/// The arithmetic of one invocation, in one turn.
pub(super) fn operations(profile: &Profile, variant: Variant) -> f32 {
    profile.operations * variant.block() as f32
}

/// About what an invocation needs.
fn registers(profile: &Profile, variant: Variant) -> f32 {
    let trailing = variant.tiling().sweep.map_or(0, |sweep| sweep.turns * profile.trailing);
    16.0 + 0.9 * ((profile.live + trailing) * variant.block()) as f32
}

/// The shared memory that an invocation can have before that, and not its registers, keeps groups waiting.
pub(super) fn room(profile: &Profile, variant: Variant) -> u32 {
    (registers(profile, variant).max(REGISTERS / INVOCATIONS) * SHARED_WORDS / REGISTERS) as u32
}

/// The clocks of one turn, if such a launch is possible.
pub(super) fn clocks(profile: &Profile, variant: Variant, turns: usize, shared_limit: u32) -> Option<f32> {
    let tiling = variant.tiling();
    let (_, counts) = profile.overlap.lay(tiling, turns)?;
    // A sweep starts a few slices early, and ends a few late.
    let passes = tiling.sweep.map_or(1, |sweep| sweep.slices + 2 * sweep.turns + 1) as f32;
    let (tiles, invocations, turns) =
        (counts.iter().product::<u32>() as f32, tiling.invocations() as f32, turns as f32);
    let (shared, registers) = (Division::new(&profile.rims, profile.stored, tiling).words, registers(profile, variant));
    let resident = ((REGISTERS / registers).min(INVOCATIONS) / invocations).min(SHARED_WORDS / shared as f32).floor();
    if registers > MAX_REGISTERS || shared > shared_limit || resident < 1.0 {
        return None;
    }

    let exchanging = |rim: &Rim| {
        // A cell from the side also costs the choice of an edge rule.
        let [sideways, upright] = rim.borrowed(tiling).map(|cells| cells as f32);
        EXCHANGE * (sideways + upright + rim.words(tiling) as f32 / invocations) + OPERATION * sideways
    };
    let steps = profile.rims.iter().zip(&profile.shares);
    let exchanges: f32 = steps.map(|(rims, share)| share * rims.iter().map(exchanging).sum::<f32>()).sum();
    let kept = profile.overlap.size.iter().map(|&side| side as f32).product::<f32>() / tiles / invocations / passes;
    // Only packed columns are gathered.
    let fetches = (profile.fetches + profile.held) * variant.block() * if tiling.cells[0] > 1 { 1 } else { 2 };
    let turn = OPERATION * operations(profile, variant) + exchanges;
    let ends = FETCH * fetches as f32 + STORE * kept * profile.stored as f32;
    let busy = (invocations / LANES).ceil() * (turn * turns + ends) * passes;
    let groups = (tiles / MULTIPROCESSORS).ceil();
    let waiting = (groups / resident.powi(2)).max(1.0) * (LATENCY + STALLS * busy);
    Some((LAUNCH + groups * busy + waiting) / turns)
}
