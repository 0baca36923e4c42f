//! Guesses how long tiles take on a large GPU, in clocks of one of its multiprocessors. Trials have the last word.
//!
//! The figures were fitted to some 1,500 timings of ten chains on an H100. They are typically off by a sixth.

use crate::compiler::Variant;
use crate::compiler::fusion::{Division, Profile};

const MULTIPROCESSORS: f32 = 132.0;
const LANES: f32 = 32.0;
/// What a multiprocessor has for the groups that it runs at once. OpenGL gets only a part of its shared memory.
const REGISTERS: f32 = 65536.0;
const SHARED_WORDS: f32 = 12288.0;
const INVOCATIONS: f32 = 2048.0;
/// The most that an invocation can have.
const MAX_REGISTERS: f32 = 200.0;

/// What an instruction takes, for all lanes.
const OPERATION: f32 = 0.13;
const EXCHANGE: f32 = 0.2;
const FETCH: f32 = 0.45;
const STORE: f32 = 18.0;
const LAUNCH: f32 = 12000.0;
/// What a group waits for memory, at each meeting, and for its own instructions. Other groups hide that.
const MEMORY_LATENCY: f32 = 730.0;
const MEETING_LATENCY: f32 = 130.0;
const STALLS: f32 = 0.44;

/// The arithmetic of one invocation, in one turn.
pub(super) fn operations(profile: &Profile, variant: Variant) -> f32 {
    profile.operations * variant.block() as f32
}

/// About what an invocation needs.
fn registers(profile: &Profile, variant: Variant) -> f32 {
    16.0 + 0.9 * (profile.live * variant.block()) as f32
}

/// The shared memory that an invocation can have before that, and not its registers, keeps groups waiting.
pub(super) fn room(profile: &Profile, variant: Variant) -> u32 {
    (registers(profile, variant).max(REGISTERS / INVOCATIONS) * SHARED_WORDS / REGISTERS) as u32
}

/// The clocks of one turn, if such a launch is possible.
pub(super) fn clocks(profile: &Profile, variant: Variant, turns: usize, shared_limit: u32) -> Option<f32> {
    let tiling = variant.tiling();
    let (_, [across, down]) = profile.overlap.lay(tiling.tile(), turns)?;
    let (tiles, invocations, turns) = ((across * down) as f32, tiling.invocations() as f32, turns as f32);
    let (shared, registers) = (Division::new(&profile.rims, profile.stored, tiling).words, registers(profile, variant));
    let resident = ((REGISTERS / registers).min(INVOCATIONS) / invocations).min(SHARED_WORDS / shared as f32).floor();
    if registers > MAX_REGISTERS || shared > shared_limit || resident < 1.0 {
        return None;
    }

    let (mut exchanges, mut meetings) = (0.0, 0.0);
    for (rims, share) in profile.rims.iter().zip(&profile.shares) {
        let borrowed: u32 = rims.iter().map(|rim| rim.borrowed(tiling)).sum();
        let offered = rims.iter().map(|rim| rim.words(tiling)).sum::<u32>() as f32 / invocations;
        exchanges += share * (borrowed as f32 + offered);
        meetings += f32::from(borrowed > 0);
    }
    let kept = profile.overlap.size.iter().map(|&side| side as f32).product::<f32>() / tiles / invocations;
    // Only packed columns are gathered.
    let fetches = (profile.fetches + profile.held) * variant.block() * if tiling.cells[0] > 1 { 1 } else { 2 };
    let turn = OPERATION * operations(profile, variant) + EXCHANGE * exchanges;
    let ends = FETCH * fetches as f32 + STORE * kept * profile.stored as f32;
    let busy = (invocations / LANES).ceil() * (turn * turns + ends);
    let waiting = MEMORY_LATENCY + MEETING_LATENCY * meetings * turns + STALLS * busy;
    let groups = (tiles / MULTIPROCESSORS).ceil();
    Some((LAUNCH + groups * busy + (groups / resident).max(1.0) * waiting) / turns)
}
