//! Times a fused shader on a group's real sources, into scratch textures, and checks it against the calls one by one.

use std::rc::Rc;

use super::fused::{Fused, totals};
use crate::compiler::fusion::{MAX_TURNS, Values};
use crate::error::Result;
use crate::extent::{Extent, Point};
use crate::gl::texture::Texture;
use crate::rect::Rect;
use crate::runtime::kernels::{self, Kernels};
use crate::runtime::launcher::Call;
use crate::runtime::store::{Stepwise, Wanted};
use crate::runtime::tuning::{MIN_TIMED_SECONDS, Stopwatch};

const TURNS: [usize; 9] = [2, 3, 4, 6, 8, 12, 16, 24, 32];
/// No launch gets more turns than fit in this time, which is safe from any watchdog.
const MAX_LAUNCH_SECONDS: f64 = 0.05;

pub(super) struct Trial<'a> {
    stepwise: &'a Stepwise,
    call: Call,
    kernels: &'a Kernels,
}

impl<'a> Trial<'a> {
    /// `call` has the sources, and the constants of a first turn.
    pub(super) fn new(stepwise: &'a Stepwise, mut call: Call, fused: &Fused, kernels: &'a Kernels) -> Result<Self> {
        let (chain, first) = (&stepwise.chain, stepwise.layout.turn(0));
        for turn in 1..fused.turns_up_to(MAX_TURNS) {
            call.parameters.copy_within(first.clone(), stepwise.layout.turn(turn).start);
        }
        for value in chain.outputs(fused.stored) {
            call.outputs.push(kernels.pool.take(chain.values[value].cell, chain.size())?);
        }
        call.outputs.extend(totals(chain, kernels)?);
        Ok(Self { stepwise, call, kernels })
    }

    /// The seconds of one turn, in launches of this many.
    pub(super) fn time(&mut self, fused: &Fused, turns: usize) -> Result<f64> {
        let (stepwise, kernels) = (self.stepwise, self.kernels);
        Ok(seconds(kernels, || fused.launch(stepwise, &mut self.call, turns, kernels))? / turns as f64)
    }

    /// Gives the shader the turns at which it is fastest, up to `limit`, and returns the seconds of one.
    pub(super) fn choose_turns(&mut self, fused: &mut Fused, limit: usize) -> Result<f64> {
        // The first launch may still have to compile.
        fused.launch(self.stepwise, &mut self.call, fused.turns, self.kernels)?;
        if fused.has_fixed_turns() {
            return self.time(fused, fused.turns);
        }
        let (mut best, mut losses) = (f64::INFINITY, 0);
        for turns in TURNS.map(|turns| turns.min(limit)) {
            let is_pointless = turns == fused.turns || best * turns as f64 > MAX_LAUNCH_SECONDS || losses == 2;
            if (best.is_finite() && is_pointless) || !fused.can_make(turns) {
                break;
            }
            let seconds = self.time(fused, turns)?;
            if seconds < best {
                (best, fused.turns, losses) = (seconds, turns, 0);
            } else {
                losses += 1;
            }
        }
        Ok(best)
    }

    /// The seconds that the fold, if there is one, takes off the reduction after it.
    pub(super) fn saved_by_fold(&self) -> Result<f64> {
        let Some(fold) = self.stepwise.chain.fold else { return Ok(0.0) };
        let (kernels, chain) = (self.kernels, &self.stepwise.chain);
        let whole = kernels.pool.take(chain.values[usize::from(fold.value)].cell, chain.size())?;
        let [alone, folded] = [Some(&whole), None]
            .map(|whole| seconds(kernels, || self.reduce(whole).map(|it| kernels.pool.give_back(it))));
        kernels.pool.give_back(whole);
        Ok(alone? - folded?)
    }

    /// Reduces the `whole` value of the fold, or else the totals that the launch left.
    fn reduce(&self, whole: Option<&Rc<Texture>>) -> Result<Rc<Texture>> {
        let (chain, totals) = (&self.stepwise.chain, self.call.outputs.last().expect("there is a fold"));
        let (operation, result) =
            (chain.fold.expect("there is a fold").operation, self.kernels.pool.take(totals.cell, Extent::CELL)?);
        let terms =
            whole.map_or_else(|| kernels::Terms::Totals(totals.clone()), |whole| kernels::Terms::Cells(whole.clone()));
        kernels::reduce(self.kernels, operation, terms, Rect::sized(chain.size()), &result, Point::ORIGIN)?;
        Ok(result)
    }

    pub(super) fn agrees(&mut self, fused: &Fused) -> Result<bool> {
        let (kernels, chain) = (self.kernels, &self.stepwise.chain);
        // What an earlier launch left must not stand in for a cell that this one fails to store.
        self.call.outputs.iter().try_for_each(|output| kernels::clear(kernels, output))?;
        fused.launch(self.stepwise, &mut self.call, fused.turns, kernels)?;
        let folded = chain.fold.map(|fold| usize::from(fold.value));
        let outputs = || chain.outputs(fused.stored);
        let wanted = outputs().chain(folded).collect::<Values>().iter().map(|value| {
            Ok(Wanted {
                turn: fused.turns - 1,
                value,
                texture: kernels.pool.take(chain.values[value].cell, chain.size())?,
            })
        });
        let wanted = wanted.collect::<Result<Vec<_>>>()?;
        self.stepwise.run(kernels, &self.call, &wanted)?;

        let expected =
            |value: usize| &wanted.iter().find(|wanted| wanted.value == value).expect("it was wanted").texture;
        let mut pairs: Vec<_> =
            outputs().zip(&self.call.outputs).map(|(it, got)| [expected(it).clone(), got.clone()]).collect();
        for ((_, rect), [expected, got]) in chain.fringes(fused.stored).zip(&pairs[fused.stored.iter().count()..]) {
            kernels::copy(kernels, got, rect.origin(), expected, rect)?;
        }
        if let Some(value) = folded {
            pairs.push([self.reduce(Some(expected(value)))?, self.reduce(None)?]);
        }
        let agree = pairs
            .iter()
            .try_fold(true, |agree, [a, b]| Ok(agree && kernels::are_equal(kernels, [a, b], Rect::sized(a.size))?));
        wanted.into_iter().for_each(|wanted| kernels.pool.give_back(wanted.texture));
        agree
    }
}

impl Drop for Trial<'_> {
    fn drop(&mut self) {
        self.call.outputs.drain(..).for_each(|texture| self.kernels.pool.give_back(texture));
    }
}

/// What `work` takes on an idle device: the less of a single run and the mean of a few.
fn seconds(kernels: &Kernels, mut work: impl FnMut() -> Result<()>) -> Result<f64> {
    let mut mean_of = |repeats: u32| {
        let watch = Stopwatch::start(&kernels.gl);
        (0..repeats).try_for_each(|_| work())?;
        Ok(watch.stop(&kernels.gl) / f64::from(repeats))
    };
    let single: f64 = mean_of(1)?;
    Ok(single.min(mean_of((MIN_TIMED_SECONDS / single).clamp(1.0, 32.0) as u32)?))
}
