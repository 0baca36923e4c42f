//! How a launch's results reach its output arrays.
//!
//! An output that is also an input is written to a scratch texture. Over a whole array the two are then swapped.
//! Otherwise the box is copied back. All outputs share one shift, so with a box all of them go that way.

use super::launch::{Launch, Resource};
use crate::extent::{Extent, Point};
use crate::id::ArrayId;
use crate::rect::Rect;

/// The shift that puts a box at the corner of scratch outputs. Its x and y are even, to keep derivatives' quads.
pub(crate) fn scratch_shift(rect: Rect) -> Point {
    Point { x: rect.x & !1, y: rect.y & !1, z: rect.z }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Delivery {
    /// The shader stores to the array's own texture.
    Direct,
    /// It stores to a scratch texture, which then becomes the array's.
    Swap,
    /// It stores to a scratch texture, whose box is then copied.
    CopyBack,
}

impl Delivery {
    /// From a scratch texture. An array keeps its texture if that `is_shared` with the application.
    pub(crate) fn of_scratch(is_whole: bool, is_shared: bool) -> Self {
        if is_whole && !is_shared { Self::Swap } else { Self::CopyBack }
    }
}

pub(crate) struct OutputPlan<'a> {
    launch: &'a Launch,
    /// Whether the box is all of each output, so that a scratch texture has their extent.
    pub(crate) is_whole: bool,
    is_shifted: bool,
}

impl<'a> OutputPlan<'a> {
    pub(crate) fn of(launch: &'a Launch) -> Self {
        let (is_whole, stores_nothing) = (launch.covers_outputs(), launch.outputs().next().is_none());
        let is_shifted = stores_nothing || (!is_whole && launch.outputs().any(|output| is_in_place(launch, output)));
        Self { launch, is_whole, is_shifted }
    }

    /// The cell that is stored at 0, 0 of the textures.
    pub(crate) fn shift(&self) -> Point {
        if self.is_shifted { scratch_shift(self.launch.rect) } else { Point::ORIGIN }
    }

    /// The size of the destination. With no array, it ends where the box does.
    pub(crate) fn extent(&self) -> Extent {
        self.launch.outputs().next().map_or(self.launch.rect.reach(), |_| self.launch.extent)
    }

    pub(crate) fn delivery(&self, output: ArrayId, is_shared: bool) -> Delivery {
        match self.is_shifted || is_in_place(self.launch, output) {
            true => Delivery::of_scratch(self.is_whole, is_shared),
            false => Delivery::Direct,
        }
    }
}

fn is_in_place(launch: &Launch, output: ArrayId) -> bool {
    launch.reads().any(|read| read == Resource::Array(output))
}

#[cfg(test)]
mod tests {
    use super::Delivery::*;
    use super::*;

    const BOX: Rect = Rect::new(3, 2, 4, 3);

    fn planned(launch: &Launch, is_shared: bool) -> (Vec<Delivery>, Point, u32) {
        let plan = OutputPlan::of(launch);
        (launch.outputs().map(|output| plan.delivery(output, is_shared)).collect(), plan.shift(), plan.extent().height)
    }

    #[test]
    fn outputs_that_are_not_read_are_stored_directly() {
        let whole = Launch::of(&[1], &[2, 3]);
        for launch in [Launch { rect: BOX, ..whole.clone() }, whole] {
            assert_eq!(planned(&launch, false), (vec![Direct, Direct], Point::ORIGIN, 6));
        }
    }

    #[test]
    fn a_whole_array_in_place_is_swapped_unless_it_is_shared() {
        let launch = Launch::of(&[1], &[2, 1]);
        assert_eq!(planned(&launch, false), (vec![Direct, Swap], Point::ORIGIN, 6));
        assert_eq!(planned(&launch, true), (vec![Direct, CopyBack], Point::ORIGIN, 6));
    }

    #[test]
    fn a_box_in_place_shifts_every_output_by_even_numbers() {
        let launch = Launch { rect: BOX, ..Launch::of(&[1], &[2, 1]) };
        assert_eq!(planned(&launch, false), (vec![CopyBack, CopyBack], Point::new(2, 2), 6));
    }

    #[test]
    fn with_no_output_the_destination_ends_at_the_box() {
        assert_eq!(planned(&Launch { rect: BOX, ..Launch::of(&[1], &[]) }, false), (vec![], Point::new(2, 2), 5));
    }
}
