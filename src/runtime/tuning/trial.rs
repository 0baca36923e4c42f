//! Races a challenger against the variant in use, into scratch textures, and checks that they agree.

use std::rc::Rc;

use super::policy::race::{Race, Verdict};
use super::stopwatch::Stopwatch;
use crate::cell::Scalar;
use crate::compiler::Kernel;
use crate::compiler::interface::{INPUT_WORDS, Interface};
use crate::error::Result;
use crate::extent::{Extent, Point};
use crate::gl::texture::Texture;
use crate::rect::Rect;
use crate::runtime::kernels::{self, Kernels};
use crate::runtime::launcher::{Call, Executable};
use crate::runtime::plan::scratch_shift;
use crate::runtime::transfer::Region;

/// The size of the box that is computed from random data. It is odd, and holds any tile.
const RANDOM_SIZE: Extent = Extent::new(259, 67).with_depth(5);

/// The ranges of random floats. The last is mixed with zeros, infinities and NaNs.
const FLOAT_SCALES: [[f32; 2]; 5] = [[0.0, 1.0], [-100.0, 100.0], [-1e-37, 1e-37], [-1e38, 1e38], [-1.0, 1.0]];

pub(super) struct Trial<'a> {
    pub(super) kernel: &'a Kernel,
    /// The variant in use, and the challenger.
    pub(super) rivals: [&'a Executable; 2],
    pub(super) call: &'a Call,
    pub(super) kernels: &'a Kernels,
}

/// A size near `wanted` and within `real`, whose sides are powers of two where those of `real` are.
/// llvmpipe compiles a shader again for a texture that differs in that.
fn alike(wanted: Extent, real: Extent) -> Extent {
    real.zip(wanted, |real, wanted| {
        if real.is_power_of_two() { wanted.next_power_of_two() } else { wanted | 1 }.min(real)
    })
}

impl Trial<'_> {
    pub(super) fn run(&self, race: Race) -> Result<Verdict> {
        let part = race.sample();
        let rect =
            if self.rivals.iter().all(|rival| rival.shader.variant.fits(part.size())) { part } else { self.call.rect };
        let verdict = self.with_scratch(Call { rect, ..self.call.clone() }, |calls| {
            // The first launch may still have to compile.
            if !self.launch(1, &calls[1])? {
                return Ok(Verdict::Differs);
            }
            Ok(match race.judge(rect, |rival, repeats| self.time(rival, &calls[rival], repeats))? {
                Verdict::Adopted(_) if !self.agree(calls)? => Verdict::Differs,
                verdict => verdict,
            })
        })?;
        let needs_random_data = matches!(verdict, Verdict::Adopted(_)) && self.is_safe_on_any_data();
        Ok(if needs_random_data && !self.agree_on_random_data()? { Verdict::Differs } else { verdict })
    }

    /// On data that its author never meant, a kernel might not end.
    fn is_safe_on_any_data(&self) -> bool {
        !self.kernel.traits.data_steers_a_loop()
    }

    /// Runs `body` with two copies of the call, each with outputs of its own.
    fn with_scratch<T>(&self, call: Call, body: impl FnOnce(&[Call; 2]) -> Result<T>) -> Result<T> {
        let mut calls = [call.clone(), call];
        for call in &mut calls {
            call.shift = scratch_shift(call.rect);
            let extent = call.stored_extent();
            for output in &mut call.outputs {
                *output = self.kernels.pool.take(output.cell, alike(extent, output.size))?;
                // What an earlier trial left must not stand in for a cell that this one fails to store.
                kernels::clear(self.kernels, output)?;
            }
            call.describe(&self.kernel.interface);
        }
        let outcome = body(&calls);
        calls.into_iter().flat_map(|call| call.outputs).for_each(|texture| self.kernels.pool.give_back(texture));
        outcome
    }

    /// Returns whether it ran with no fault.
    fn launch(&self, rival: usize, call: &Call) -> Result<bool> {
        Ok(self.kernels.launcher.launch(self.rivals[rival], call)?.is_none())
    }

    fn time(&self, rival: usize, call: &Call, repeats: u32) -> Result<f64> {
        let watch = Stopwatch::start(&self.kernels.gl);
        for _ in 0..repeats {
            self.launch(rival, call)?;
        }
        Ok(watch.stop(&self.kernels.gl))
    }

    fn agree(&self, [first, second]: &[Call; 2]) -> Result<bool> {
        for (a, b) in first.outputs.iter().zip(&second.outputs) {
            if !kernels::are_equal(self.kernels, [a, b], first.stored_rect())? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The real call's data may be too smooth to show a difference: all zeros, say.
    fn agree_on_random_data(&self) -> Result<bool> {
        let size = self.call.rect.size().zip(RANDOM_SIZE, u32::min);
        // A loop may end only for the coordinates and sizes of the real call.
        let (traits, origin) = (&self.kernel.traits, self.call.rect.origin());
        let origin = if traits.has_loop { origin } else { Point::ORIGIN };
        let keeps_sizes = origin != Point::ORIGIN || (traits.has_loop && traits.reads_sizes);
        let mut call = Call { rect: Rect::sized(size).at(origin), ..self.call.clone() };
        let mut random = fastrand::Rng::with_seed(1);
        for (input, (index, _)) in call.inputs.iter_mut().zip(self.kernel.interface.used_inputs()) {
            let words = Interface::input_words(index)..Interface::input_words(index) + INPUT_WORDS;
            let is_assumed = self
                .rivals
                .iter()
                .flat_map(|rival| &rival.shader.assumed)
                .any(|assumed| words.contains(&(assumed.0 as usize)));
            *input = random_like(input, origin, keeps_sizes || is_assumed, &mut random, self.kernels)?;
        }
        let inputs = call.inputs.clone();
        let agree = self.with_scratch(call, |calls| {
            Ok(self.launch(0, &calls[0])? && self.launch(1, &calls[1])? && self.agree(calls)?)
        });
        inputs.into_iter().for_each(|texture| self.kernels.pool.give_back(texture));
        agree
    }
}

/// A texture with the same cells, and random values where the box will read. It is small, unless it `keeps_size`.
fn random_like(
    real: &Texture,
    origin: Point,
    keeps_size: bool,
    random: &mut fastrand::Rng,
    kernels: &Kernels,
) -> Result<Rc<Texture>> {
    let size = alike(RANDOM_SIZE, real.size);
    let filled = Rect::sized(size).at(origin).moved_into(real.size);
    let texture = kernels.pool.take(real.cell, if keeps_size { real.size } else { filled.size() })?;
    kernels::clear(kernels, &texture)?;
    let (cell, row) = (real.cell, size.width as usize * real.cell.components());
    let mut bytes = Vec::with_capacity(filled.cells() * cell.bytes());
    for band in (0..filled.cells() * cell.components()).map(|index| index % row * FLOAT_SCALES.len() / row) {
        match cell.scalar() {
            // Any bits are a fair narrow cell.
            _ if cell.narrow().is_some() => bytes.extend((0..cell.bytes() / cell.components()).map(|_| random.u8(..))),
            Scalar::Float => bytes.extend(random_float(band, random).to_ne_bytes()),
            Scalar::Double => bytes.extend((f64::from(random_float(band, random)) * random.f64()).to_ne_bytes()),
            // Small integers reach both sides of comparisons, which wide ones seldom do.
            _ => bytes.extend((random.u32(..) >> [31, 31, 28, 0][random.usize(..4)]).to_ne_bytes()),
        }
    }
    kernels.transfers().upload(Region::Cells(&texture, filled), &bytes)?;
    Ok(texture)
}

/// Each band of columns has floats of one kind, or a NaN would hide all else from a stencil.
fn random_float(band: usize, random: &mut fastrand::Rng) -> f32 {
    let [low, high] = FLOAT_SCALES[band];
    match band == FLOAT_SCALES.len() - 1 && random.bool() {
        true => [0.0, -0.0, f32::INFINITY, f32::NEG_INFINITY, f32::NAN, -f32::NAN][random.usize(..6)],
        false => low + (high - low) * random.f32(),
    }
}
