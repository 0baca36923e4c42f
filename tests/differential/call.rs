//! The compute calls that a case goes through, with their data.

use std::fmt;

use fastrand::Rng;
use gpcogl::Rect;

use crate::case::{Case, Constant, DEPTH, Input};
use crate::grid::Grid;

pub struct Call<'a> {
    /// The output array as it is before the call.
    pub dst: Grid,
    pub area: Rect,
    /// An input without an array of its own is `dst`.
    pub inputs: Vec<(&'a Input, Option<Grid>)>,
    pub constants: Vec<(&'a Constant, Vec<f64>)>,
    /// Whether its floats are such that only the variants must agree, and not the driver.
    pub is_hard: bool,
}

/// What sets one call of a case apart from the next.
struct Shape {
    size: (u32, u32),
    area: Rect,
    /// Which of the alternative sizes and values to take.
    turn: usize,
    in_place: bool,
}

impl Shape {
    fn whole(size: (u32, u32), turn: usize) -> Self {
        Self::boxed(size, (0, 0), size, turn)
    }

    fn boxed(size: (u32, u32), (x, y): (u32, u32), extent: (u32, u32), turn: usize) -> Self {
        let (width, height) = extent;
        Self { size, area: Rect::new(x, y, width, height), turn, in_place: false }
    }

    fn in_place(mut self) -> Self {
        self.in_place = true;
        self
    }
}

/// Calls that try the edges of a variant whose groups cover `tile` cells each.
pub fn calls_for(case: &Case, tile: (u32, u32)) -> Vec<Call<'_>> {
    let (width, height) = tile;
    let large = ((2 * width + 12) | 1, (2 * height + 10) | 1);
    let far_corner = (large.0 - width, large.1 - height);
    let shapes = if case.is_slow {
        vec![Shape::whole(tile, 0)]
    } else {
        vec![
            Shape::whole(large, 0),
            Shape::boxed(large, (5, 3), (width + 3, height + 1), 0).in_place(),
            // New constants alone, then new sizes too: a variant may be specialised on either.
            Shape::boxed(large, far_corner, tile, 1),
            Shape::whole((width, height + 7), 2).in_place(),
            Shape::whole((3, 2), 0),
        ]
    };
    let mut rng = Rng::with_seed((width * 1000 + height).into());
    let call = |shape| Call::new(case, shape, &mut rng);
    let mut calls: Vec<Call<'_>> = shapes.iter().map(call).collect();
    if !case.is_slow && !case.is_tame {
        let mut hard = Call { is_hard: true, ..Call::new(case, &Shape::whole(large, 0), &mut rng) };
        hard.inputs.iter_mut().flat_map(|input| &mut input.1).for_each(|grid| grid.harden(&mut rng));
        calls.insert(1, hard);
    }
    calls
}

impl<'a> Call<'a> {
    fn new(case: &'a Case, shape: &Shape, rng: &mut Rng) -> Self {
        let mut dst_is_free = shape.in_place;
        let (mut inputs, own) = (Vec::new(), [shape.size.0, shape.size.1, if case.is_volume { DEPTH } else { 0 }]);
        for input in &case.inputs {
            let size = input.sizes.at(shape.turn, shape.size).expect("a size");
            let size = [0, 1, 2].map(|axis| size.get(axis).map_or(0, |&side| side as u32));
            let is_dst = dst_is_free && (input.cell, input.storage) == (case.output, case.storage) && size == own;
            dst_is_free &= !is_dst;
            inputs.push((input, (!is_dst).then(|| Grid::random((input.cell, input.storage), size, rng))));
        }
        let with_value = |constant: &'a Constant| Some((constant, constant.values.at(shape.turn, shape.size)?));
        Self {
            dst: Grid::random((case.output, case.storage), own, rng),
            area: if case.is_volume && shape.area.x > 0 { shape.area.in_slices(1, DEPTH - 2) } else { shape.area },
            inputs,
            constants: case.constants.iter().filter_map(with_value).collect(),
            is_hard: false,
        }
    }
}

impl fmt::Display for Call<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "box {} of {:?}", self.area, self.dst.size())?;
        f.write_str(if self.is_hard { ", hard floats" } else { "" })?;
        for (input, grid) in &self.inputs {
            match grid {
                Some(grid) => write!(f, ", {} {:?}", input.name, grid.size())?,
                None => write!(f, ", {} in place", input.name)?,
            }
        }
        for (constant, numbers) in &self.constants {
            write!(f, ", {} = {numbers:?}", constant.name)?;
        }
        Ok(())
    }
}
