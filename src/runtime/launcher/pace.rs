//! The size of each band of a long launch. It uses no GL and no clock.
//!
//! Nothing says beforehand how long a kernel with loops will take. So it starts with a small band, and each band's
//! time sets the size of the next.

use crate::extent::Extent;
use crate::rect::Rect;

/// The shortest watchdogs allow about half a second.
const BAND_SECONDS: f64 = 0.05;
const FIRST_BAND_CELLS: usize = 1 << 14;
/// Rows can differ greatly in cost, so one quick band does not prove much.
const MAX_GROWTH: f64 = 8.0;
/// Enough for the passes of a sort or a transform, which take their constants in turn.
const MAX_PACES: usize = 64;

/// The cells that fit in a band.
pub(super) struct Pace(usize);

impl Pace {
    /// The start of a box and its rest, unless it is to go at once. Each holds a tile. The start may have to be split again.
    pub(super) fn split(&self, rect: Rect, tile: Extent) -> Option<[Rect; 2]> {
        let Rect { y, z, width, height, depth, .. } = rect;
        let fitting = |cells: usize| (self.0 / cells).clamp(1, 1 << 16) as u32;
        let slices = fitting(rect.size().flat().cells()).next_multiple_of(tile.depth);
        if depth >= slices + tile.depth {
            return Some([rect.in_slices(z, slices), rect.in_slices(z + slices, depth - slices)]);
        }
        let rows = fitting((width * rect.size().slices()) as usize).next_multiple_of(tile.height);
        (height >= rows + tile.height)
            .then(|| [Rect { height: rows, ..rect }, Rect { y: y + rows, height: height - rows, ..rect }])
    }

    pub(super) fn learn(&mut self, band: Rect, seconds: f64) {
        self.0 = (band.cells() as f64 * (BAND_SECONDS / seconds).min(MAX_GROWTH)) as usize;
    }
}

/// A shader's pace for some values of the constants that steer its loops. The latest is first.
#[derive(Default)]
pub(super) struct Paces(Vec<(Vec<u32>, Pace)>);

impl Paces {
    pub(super) fn of(&mut self, constants: impl Iterator<Item = u32> + Clone) -> &mut Pace {
        let paces = &mut self.0;
        match paces.iter().position(|(known, _)| constants.clone().eq(known.iter().copied())) {
            Some(place) => paces[..=place].rotate_right(1),
            None => {
                // New values may take any time, so the latest pace can only make the start smaller.
                let cells = paces.first().map_or(FIRST_BAND_CELLS, |(_, latest)| latest.0.min(FIRST_BAND_CELLS));
                paces.truncate(MAX_PACES - 1);
                paces.insert(0, (constants.collect(), Pace(cells)));
            }
        }
        &mut paces[0].1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TILE: Extent = Extent::new(32, 8).with_depth(1);

    /// The rows of each band of a launch of 1024 x 1024 cells.
    fn bands(paces: &mut Paces, constant: u32, seconds_a_row: f64) -> Vec<u32> {
        let (pace, mut rest, mut rows) = (paces.of([constant].into_iter()), Rect::new(0, 0, 1024, 1024), Vec::new());
        while let Some([band, left]) = pace.split(rest, TILE) {
            pace.learn(band, seconds_a_row * f64::from(band.height));
            rest = left;
            rows.push(band.height);
        }
        rows.push(rest.height);
        rows
    }

    #[test]
    fn a_quick_kernel_soon_runs_in_one_piece_until_its_constants_change() {
        let mut paces = Paces::default();
        assert_eq!(bands(&mut paces, 1, 1e-6), [16, 128, 880]);
        assert_eq!(bands(&mut paces, 2, 1e-6), [16, 128, 880]);
        assert_eq!(bands(&mut paces, 1, 1e-6), [1024]);
    }

    #[test]
    fn a_volume_is_split_between_slices_and_then_between_rows() {
        let volume = Rect::new(0, 0, 64, 64).in_slices(2, 9);
        assert_eq!(Pace(3 << 12).split(volume, TILE), Some([volume.in_slices(2, 3), volume.in_slices(5, 6)]));
        let [slice, _] = Pace(1024).split(volume, TILE).unwrap();
        assert_eq!(Pace(1024).split(slice, TILE).unwrap()[0], Rect::new(0, 0, 64, 16).in_slices(2, 1));
        assert_eq!(Pace(9 << 12).split(volume, TILE), None);
    }

    #[test]
    fn a_slow_kernel_keeps_to_the_time_in_whole_tiles() {
        assert!(bands(&mut Paces::default(), 1, 1e-3).iter().all(|rows| (8..=56).contains(rows) && rows % 8 == 0));
        let mut paces = Paces::default();
        assert_eq!(bands(&mut paces, 1, 1.0)[..3], [16, 8, 8]);
        assert_eq!(bands(&mut paces, 2, 1.0)[0], 8);
    }
}
