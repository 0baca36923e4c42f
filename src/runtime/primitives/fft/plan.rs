//! How a line is transformed. It uses no GL.
//!
//! The method is Stockham's: a row of *stages*, each of small transforms of one radix. A *pass* is a launch that takes
//! several stages, with the points in registers. It cuts a line into *strands* that those stages do not mix, and a work
//! group takes a *bundle* of strands. A short line is one strand, and a long one needs two passes.
//!
//! A length with a large prime factor goes by Bluestein's method: a convolution, which is two transforms of a padded
//! line with a filter between them. The last pass of the one and the first of the other have the same strands, and are
//! one launch.

/// A larger prime is not a radix. Its code would grow with its square.
const MAX_PRIME: u32 = 31;
/// The invocations of a work group.
const USUAL_GROUP: u32 = 128;
const MAX_GROUP: u32 = 512;
/// The points of a bundle from which it would crowd other groups out of shared memory.
const CROWDING_POINTS: u32 = 4096;
/// Shared memory has this many banks on every GPU that we know. Another number costs only speed.
const BANKS: u32 = 32;

/// What a device does well.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    /// Unless it is a prime.
    radix: u32,
    shared_words: u32,
    /// The neighbouring lines that are best read together.
    ribbon: u32,
}

impl Limits {
    pub(super) fn of(is_gpu: bool, shared_words: u32, axis: usize) -> Self {
        Self { radix: if is_gpu { 16 } else { 8 }, shared_words, ribbon: [2, 8, 16][axis] }
    }

    /// The longest line that takes one pass. With its gaps, it may need half as many words again.
    fn strand(self) -> u32 {
        if self.shared_words >= 12288 { 8192 } else { 4096 }
    }
}

pub(super) struct Stage {
    pub(super) radix: u32,
    /// The length of the transforms that it joins: those of earlier passes, and those within the strand.
    pub(super) outer: u32,
    pub(super) inner: u32,
}

impl Stage {
    /// With the gap after a butterfly's results, which keeps neighbouring invocations on different banks.
    pub(super) fn padded_radix(&self) -> u32 {
        self.radix + u32::from(self.inner < BANKS && self.radix.is_multiple_of(2))
    }
}

pub(super) struct Pass {
    /// That of a strand.
    pub(super) length: u32,
    /// Where one has an `inner` of 1 and is not the first, the filter comes before it.
    pub(super) stages: Vec<Stage>,
    /// The invocations that share a strand.
    pub(super) members: u32,
    pub(super) bundle: u32,
    /// How many neighbouring invocations take neighbouring strands: when they load, and when they store.
    pub(super) across: [u32; 2],
}

pub(super) struct Plan {
    pub(super) points: u32,
    /// The length of the transforms. It differs from `points` for a convolution.
    pub(super) padded: u32,
    /// The lines that are taken together, a point of each in turn.
    pub(super) ribbon: u32,
    pub(super) passes: Vec<Pass>,
}

pub(super) fn least_factor(number: u32) -> u32 {
    (2..=number.isqrt()).find(|&factor| number.is_multiple_of(factor)).unwrap_or(number)
}

fn is_smooth(number: u32, max_prime: u32) -> bool {
    number == 1 || (least_factor(number) <= max_prime && is_smooth(number / least_factor(number), max_prime))
}

/// The fewest radices whose product is `length`, and of those the most even. The largest comes first.
fn radices(length: u32, most: u32) -> Vec<u32> {
    fn search(length: u32, most: u32, below: u32) -> Option<Vec<u32>> {
        if length == 1 {
            return Some(Vec::new());
        }
        (2..=below)
            .filter(|&radix| length.is_multiple_of(radix) && (radix <= most || least_factor(radix) == radix))
            .filter_map(|radix| Some([vec![radix], search(length / radix, most, radix)?].concat()))
            .min_by_key(|radices| (radices.len(), radices.iter().sum::<u32>()))
    }
    search(length, most, MAX_PRIME.max(most)).filter(|radices| !radices.is_empty()).unwrap_or(vec![1])
}

/// The lengths of the strands of each pass of one transform.
fn strands(length: u32, limits: Limits) -> Vec<u32> {
    let short = (2..=length.isqrt()).rfind(|&short| length > limits.strand() && length.is_multiple_of(short));
    short.map_or(vec![length], |short| vec![length / short, short])
}

/// The cheapest length for a convolution of this many points.
fn padded(points: u32, limits: Limits) -> u32 {
    let cost = |&length: &u32| {
        let stages = |strand| 1 + radices(strand, limits.radix).len() as u32;
        length * strands(length, limits).into_iter().map(stages).sum::<u32>()
    };
    let least = 2 * points - 1;
    let lengths = (least.next_multiple_of(16)..=least.next_power_of_two()).step_by(16);
    lengths.filter(|&length| is_smooth(length, 5)).min_by_key(cost).expect("a power of two is among them")
}

fn stages(radices: impl IntoIterator<Item = u32>, outer: u32) -> impl Iterator<Item = Stage> {
    radices
        .into_iter()
        .scan(1, move |inner, radix| Some(Stage { radix, outer, inner: std::mem::replace(inner, *inner * radix) }))
}

impl Plan {
    pub(super) fn new(points: u32, limits: Limits) -> Self {
        let padded = if is_smooth(points, MAX_PRIME) { points } else { padded(points, limits) };
        let lengths = strands(padded, limits);
        let forth = |length, outer| stages(radices(length, limits.radix), outer).collect::<Vec<_>>();
        let mut passes: Vec<_> =
            lengths.iter().zip([1, lengths[0]]).map(|(&it, outer)| (it, forth(it, outer))).collect();
        if padded != points {
            // In the reverse order, the first stage wants just the points that the last one left in each invocation.
            let (length, last) = passes.last_mut().expect("there is a pass");
            last.extend(stages(radices(*length, limits.radix).into_iter().rev(), 1));
            if let [first, second] = lengths[..] {
                passes.push((first, forth(first, second)));
            }
        }
        let mut passes: Vec<_> = passes.into_iter().map(|(length, stages)| Pass::new(length, stages, limits)).collect();
        let (ribbon, count) = (passes.iter().map(|pass| pass.bundle).fold(limits.ribbon, u32::min), passes.len());
        // A line's strands lie side by side, but for those that a pass stores into a buffer: each of those is in one piece.
        for (index, pass) in passes.iter_mut().enumerate() {
            pass.across = [count > 1, count > 1 && index == count - 1].map(|is| if is { pass.bundle } else { ribbon });
        }
        Self { points, padded, ribbon, passes }
    }
}

impl Pass {
    fn new(length: u32, stages: Vec<Stage>, limits: Limits) -> Self {
        let largest = stages.iter().map(|stage| stage.radix).fold(1, u32::max);
        let members =
            |held: u32| stages.iter().map(|it| (length / it.radix).div_ceil(held / it.radix)).fold(1, u32::max);
        let members = (largest..).map(members).find(|&members| members <= MAX_GROUP).expect("one could hold all");
        // Two lines are much better than one, even in a group that crowds the others out.
        let wanted = (USUAL_GROUP / members).max((2 * limits.ribbon).min(CROWDING_POINTS / length)).max(2);
        let bundle = 1 << wanted.min(MAX_GROUP / members).ilog2();
        let mut pass = Self { length, stages, members, bundle, across: [1; 2] };
        while pass.bundle > 1 && pass.bundle * pass.room() > limits.shared_words {
            pass.bundle /= 2;
        }
        pass
    }

    /// The words of shared memory between the starts of two strands, for each word of a point.
    pub(super) fn room(&self) -> u32 {
        let senders = self.stages.windows(2).filter(|pair| pair[1].inner > 1).map(|pair| &pair[0]);
        let words = senders.map(|stage| self.length / stage.radix * stage.padded_radix()).fold(1, u32::max);
        match self.bundle == 1 || self.stages.len() == 1 {
            true => words,
            false => words.next_multiple_of(BANKS) + (BANKS / self.across[0]).clamp(1, self.members),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pass_fits_its_device() {
        let lengths = (1..600).chain((600..=32768).step_by(97)).chain([4093, 4096, 7203, 8190, 29791, 32749, 32768]);
        for (points, axis) in lengths.flat_map(|points| (0..3).map(move |axis| (points, axis))) {
            for (is_gpu, words) in [(false, 8192), (true, 8192), (true, 12288)] {
                for pass in Plan::new(points, Limits::of(is_gpu, words, axis)).passes {
                    assert!(pass.members * pass.bundle <= 1024 && pass.room() * pass.bundle <= words, "{points}");
                }
            }
        }
    }
}
