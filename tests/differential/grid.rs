//! An array in host memory.

use fastrand::Rng;
use gpcogl::Scalar;

use crate::types::Vector;

#[derive(Clone)]
pub struct Grid {
    pub cell: Vector,
    pub width: u32,
    pub height: u32,
    /// The bits of every component, row after row.
    pub words: Vec<u32>,
}

impl Grid {
    /// Fills an array with the values that the corpus counts on.
    pub fn random(cell: Vector, (width, height): (u32, u32), rng: &mut Rng) -> Self {
        let word = |_| match cell.scalar {
            Scalar::Float => (f32::from(rng.i8(-32..=32)) / 4.0).to_bits(),
            Scalar::Int => rng.i32(-100..=100).cast_unsigned(),
            Scalar::Uint => rng.u32(..),
        };
        let count = (width * height) as usize * cell.components;
        Self { cell, width, height, words: (0..count).map(word).collect() }
    }

    /// Describes where this array differs from the driver's, if it does.
    pub fn difference(&self, expected: &Self, tolerance: f32) -> Option<String> {
        let agree = |(&got, &wanted)| self.words_agree(got, wanted, tolerance);
        let pairs = self.cells().zip(expected.cells()).enumerate();
        let mut wrong = pairs.filter(|(_, (got, wanted))| !got.iter().zip(*wanted).all(agree));
        let (index, (got, wanted)) = wrong.next()?;
        Some(format!(
            "cell {},{} is {}, the driver has {} ({} more cells differ)",
            index % self.width as usize,
            index / self.width as usize,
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
            Scalar::Float => format!("{:?}", bytemuck::cast_slice::<_, f32>(cell)),
            Scalar::Int => format!("{:?}", bytemuck::cast_slice::<_, i32>(cell)),
            Scalar::Uint => format!("{cell:?}"),
        }
    }
}
