//! The constants that a transform's kernels read. The host works them out in doubles.

use std::f64::consts::FRAC_PI_2;

use super::plan::least_factor;

pub(super) type Complex = [f64; 2];

/// `exp(-2πi * turns / whole)`. Quarter turns are exact.
pub(super) fn root(turns: u64, whole: u64) -> Complex {
    let quarters = 4 * (turns % whole);
    let (sin, cos) = ((quarters % whole) as f64 / whole as f64 * FRAC_PI_2).sin_cos();
    [[cos, -sin], [-sin, -cos], [-cos, sin], [sin, cos]][(quarters / whole) as usize]
}

/// What Bluestein's method multiplies a line by, before and after the convolution.
pub(super) fn chirp(points: u32) -> Vec<Complex> {
    (0..u64::from(points)).map(|point| root(point * point, 2 * u64::from(points))).collect()
}

/// The spectrum that the padded line is convolved with. It has the scale of the transform back.
pub(super) fn filter(chirp: &[Complex], padded: u32) -> Vec<Complex> {
    let (length, scale) = (padded as usize, f64::from(padded));
    let tap =
        |point: usize| chirp.get(point.min(length - point)).map_or([0.0; 2], |[re, im]| [re / scale, -im / scale]);
    let roots: Vec<_> = (0..padded).map(|turns| root(turns.into(), padded.into())).collect();
    spectrum((0..length).map(tap).collect(), &roots)
}

/// For a length with small factors, which divides that of `roots`.
fn spectrum(line: Vec<Complex>, roots: &[Complex]) -> Vec<Complex> {
    let (length, radix) = (line.len(), least_factor(line.len() as u32) as usize);
    if length == 1 {
        return line;
    }
    let part = |first: usize| spectrum(line[first..].iter().step_by(radix).copied().collect(), roots);
    let parts: Vec<_> = (0..radix).map(part).collect();
    let point = |index: usize| {
        parts.iter().enumerate().fold([0.0; 2], |[re, im], (first, part)| {
            let ([a, b], [c, d]) = (part[index % part.len()], roots[first * index % length * (roots.len() / length)]);
            [re + (a * c - b * d), im + (a * d + b * c)]
        })
    };
    (0..length).map(point).collect()
}
