//! Keeps the bits of a signalling NaN. The processor makes it quiet where it converts between `float` and `double`.

use rustc_hash::{FxHashMap, FxHashSet};

const QUIET: u32 = 1 << 22;
const FRACTION: u32 = (1 << 23) - 1;
/// A double's fraction is this much longer.
const WIDENING: u32 = 29;

pub(super) fn float_of(bits: u32) -> f64 {
    let x = f64::from(f32::from_bits(bits));
    f64::from_bits(x.to_bits() & !(u64::from(x.is_nan() && bits & QUIET == 0) << 22 << WIDENING))
}

pub(super) fn bits_of(x: f64) -> u32 {
    let (bits, fraction) = ((x as f32).to_bits(), (x.to_bits() >> WIDENING) as u32 & FRACTION);
    if x.is_nan() && fraction != 0 { bits & !FRACTION | fraction } else { bits }
}

/// glslang converts each float too. So this puts an unused quiet NaN in place of each signalling one, and returns the
/// true bits by those of the stand-ins.
pub(super) fn stand_in<'v>(floats: impl Iterator<Item = &'v mut f64>) -> FxHashMap<u32, u32> {
    let nans: Vec<_> = floats.filter(|x| x.is_nan()).collect();
    let used: FxHashSet<_> = nans.iter().map(|x| bits_of(**x) & FRACTION).collect();
    let unused = (f32::NAN.to_bits() + 1..=i32::MAX as u32).filter(|bits| !used.contains(&(bits & FRACTION)));
    let signalling = nans.into_iter().filter(|x| bits_of(**x) & QUIET == 0);
    signalling.zip(unused).map(|(x, bits)| (bits, bits_of(std::mem::replace(x, float_of(bits))))).collect()
}
