//! The axes that a job works along.

use std::ops::BitOr;

use crate::error::{Result, bail, ensure};
use crate::extent::Extent;

/// One axis of an array, or several: `Axes::X | Axes::Y`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Axes(u32);

impl Axes {
    /// Along each row.
    pub const X: Self = Self(1);
    /// Along each column.
    pub const Y: Self = Self(2);
    /// Through the slices of a volume.
    pub const Z: Self = Self(4);
    /// All that the array has.
    pub const ALL: Self = Self(0);

    pub(crate) fn from_bits(bits: i32) -> Result<Self> {
        ensure!((0..8).contains(&bits), Argument, "{bits} is not a set of axes");
        Ok(Self(bits as u32))
    }

    /// Whether each of x, y and z is among them, for an array of this size.
    pub(super) fn of(self, size: Extent) -> Result<[bool; 3]> {
        let is_volume = size.is_volume();
        ensure!(is_volume || self.0 & Self::Z.0 == 0, Argument, "the array is not a volume, so it has no z axis");
        Ok(if self == Self::ALL { [true, true, is_volume] } else { [0, 1, 2].map(|axis| self.0 >> axis & 1 == 1) })
    }

    /// The number of the only one.
    pub(crate) fn only(self, size: Extent) -> Result<usize> {
        match self.of(size)? {
            [true, false, false] => Ok(0),
            [false, true, false] => Ok(1),
            [false, false, true] => Ok(2),
            _ => bail!(Argument, "this call works along one axis, and was given several"),
        }
    }
}

impl BitOr for Axes {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        if self == Self::ALL || other == Self::ALL { Self::ALL } else { Self(self.0 | other.0) }
    }
}
