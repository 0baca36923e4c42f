//! An array in host memory.

use fastrand::Rng;
use gpcogl::{Format, Scalar};

use crate::types::{Storage, Vector};

#[derive(Clone)]
pub struct Grid {
    pub cell: Vector,
    pub storage: Storage,
    pub width: u32,
    pub height: u32,
    /// The slices of a volume, or 0.
    pub depth: u32,
    /// The bits of every component, in memory order.
    pub words: Vec<u32>,
}

impl Grid {
    /// Fills an array with the values that the corpus counts on.
    pub fn random((cell, storage): (Vector, Storage), [width, height, depth]: [u32; 3], rng: &mut Rng) -> Self {
        let word = |_| match (cell.scalar, storage.0) {
            (_, Some(Format::Unorm8 | Format::Unorm16)) => rng.f32().to_bits(),
            (_, Some(Format::Uint8)) => rng.u8(..).into(),
            (_, Some(Format::Uint16)) => rng.u16(..).into(),
            (Scalar::Float, _) => (f32::from(rng.i8(-32..=32)) / 4.0).to_bits(),
            (Scalar::Int, _) => rng.i32(-100..=100).cast_unsigned(),
            _ => rng.u32(..),
        };
        let count = (width * height * depth.max(1)) as usize * cell.components;
        Self { cell, storage, width, height, depth, words: (0..count).map(word).collect() }.rounded()
    }

    pub fn size(&self) -> [u32; 3] {
        [self.width, self.height, self.depth]
    }

    /// With only such values as its storage has.
    pub fn rounded(mut self) -> Self {
        self.words.iter_mut().for_each(|word| *word = rounded(self.storage, *word));
        self
    }

    /// Replaces floats by ones that show any change in rounding. From left to right they are ordinary, tiny, huge,
    /// and mixed with zeros, infinities and NaNs.
    pub fn harden(&mut self, rng: &mut Rng) {
        const SPECIAL: [u32; 8] = [0, 1 << 31, 0, 1 << 31, 0x7f80_0000, 0xff80_0000, 0x7fc1_2345, 0xffc5_4321];
        let row = self.width as usize * self.cell.components;
        for (index, word) in self.words.iter_mut().enumerate().filter(|_| self.cell.scalar == Scalar::Float) {
            let band = index % row * 4 / row;
            let exponent = rng.u32([122..132, 0..3, 245..255, 125..128][band].clone());
            let number = rng.u32(..) & 0x807f_ffff | exponent << 23;
            *word = if band == 3 && rng.bool() { SPECIAL[rng.usize(..SPECIAL.len())] } else { number };
        }
    }

    /// Describes where this array differs from the driver's, if it does.
    pub fn difference(&self, expected: &Self, tolerance: f32) -> Option<String> {
        self.first_difference(expected, "the driver", |got, wanted| self.words_agree(got, wanted, tolerance))
    }

    pub fn difference_in_bits(&self, plain: &Self) -> Option<String> {
        self.first_difference(plain, "the plain variant", |got, wanted| got == wanted)
    }

    fn first_difference(&self, expected: &Self, other: &str, agree: impl Fn(u32, u32) -> bool) -> Option<String> {
        let pairs = self.cells().zip(expected.cells()).enumerate();
        let mut wrong = pairs.filter(|(_, (got, wanted))| !got.iter().zip(*wanted).all(|(&a, &b)| agree(a, b)));
        let (index, (got, wanted)) = wrong.next()?;
        Some(format!(
            "cell {},{},{} is {}, {other} has {} ({} more cells differ)",
            index % self.width as usize,
            index / self.width as usize % self.height as usize,
            index / (self.width * self.height) as usize,
            self.show(got),
            self.show(wanted),
            wrong.count(),
        ))
    }

    pub fn cells(&self) -> impl Iterator<Item = &[u32]> {
        self.words.chunks(self.cell.components)
    }

    /// With no tolerance, only the sign of a zero may differ: GLSL lets a driver lose it.
    fn words_agree(&self, got: u32, wanted: u32, tolerance: f32) -> bool {
        let error = (f32::from_bits(got) - f32::from_bits(wanted)).abs();
        let allowed = tolerance * f32::from_bits(wanted).abs().max(1.0);
        got == wanted || (self.cell.scalar == Scalar::Float && error <= allowed)
    }

    fn show(&self, cell: &[u32]) -> String {
        match self.cell.scalar {
            Scalar::Float => format!("{:?} {cell:x?}", bytemuck::cast_slice::<_, f32>(cell)),
            Scalar::Int => format!("{:?}", bytemuck::cast_slice::<_, i32>(cell)),
            _ => format!("{cell:?}"),
        }
    }
}

/// The bits of the nearest value that a storage has.
fn rounded(storage: Storage, word: u32) -> u32 {
    let float = f32::from_bits(word);
    let unorm = |steps: f32| if float > 0.0 { (float.min(1.0) * steps).round_ties_even() / steps } else { 0.0 };
    match storage.0 {
        Some(Format::Unorm8) => unorm(255.0).to_bits(),
        Some(Format::Unorm16) => unorm(65535.0).to_bits(),
        Some(Format::Float16) if float.abs() >= 65520.0 => (float * f32::INFINITY).to_bits(),
        Some(Format::Float16) => {
            let step = f32::from_bits(word & 0x7f80_0000).max(1.0 / 16384.0) / 1024.0;
            ((float / step).round_ties_even() * step).to_bits()
        }
        Some(Format::Uint8) => word.min(255),
        Some(Format::Uint16) => word.min(65535),
        Some(Format::Int16) => word.cast_signed().clamp(-32768, 32767).cast_unsigned(),
        _ => word,
    }
}
