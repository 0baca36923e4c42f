//! Runs a chain's calls one by one, on textures of its own. That gives the values which a fused launch did not store,
//! and the answer that it is tried against.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

use crate::compiler::Kernel;
use crate::compiler::fusion::{Chain, Layout, Values};
use crate::error::Result;
use crate::extent::Point;
use crate::gl::texture::Texture;
use crate::rect::Rect;
use crate::runtime::kernels::{self, Kernels};
use crate::runtime::launcher::{Call, Executable};

/// A value that is asked for, and where it goes.
#[derive(Clone)]
pub(crate) struct Wanted {
    pub(crate) turn: usize,
    pub(crate) value: usize,
    pub(crate) texture: Rc<Texture>,
}

/// How often values that were not stored had to be computed after all.
#[derive(Clone, Copy, Default)]
pub(crate) struct Misses {
    pub(crate) count: u64,
    /// Those of a last turn, which could have been stored.
    pub(crate) values: Values,
}

pub(crate) struct Stepwise {
    pub(crate) chain: Arc<Chain>,
    pub(crate) layout: Layout,
    /// Each with its plain shader.
    pub(crate) steps: Vec<(Arc<Kernel>, Rc<Executable>)>,
    pub(crate) misses: Cell<Misses>,
}

type Textures = Vec<Option<Rc<Texture>>>;

impl Stepwise {
    /// `fused` has the sources and the constants. No source is written.
    pub(crate) fn run(&self, kernels: &Kernels, fused: &Call, wanted: &[Wanted]) -> Result<()> {
        let (chain, mut textures) = (&self.chain, vec![None; self.chain.values.len()]);
        chain.sources().zip(&fused.inputs).for_each(|(source, texture)| textures[source] = Some(texture.clone()));
        let carried: Values = chain.carries().map(|carry| carry.1).collect();
        let lasting = carried.with(chain.sources().filter(|&source| !chain.is_fleeting(source)).collect());
        let last_turn = wanted.iter().map(|wanted| wanted.turn).max().unwrap_or(0);
        for turn in 0..=last_turn {
            let wanted = || wanted.iter().filter(|wanted| wanted.turn == turn);
            for Wanted { value, texture, .. } in wanted() {
                match &textures[*value] {
                    Some(source) => copy(kernels, texture, source)?,
                    None => textures[*value] = Some(texture.clone()),
                }
            }
            // A step that is left out needs no memory either.
            let ends = wanted().map(|wanted| wanted.value).chain(carried.iter().filter(|_| turn < last_turn));
            let origins = chain.origins(ends.collect());
            for step in (0..self.steps.len()).filter(|&step| chain.steps[step].writes().any(|it| origins.has(it))) {
                self.step(kernels, step, &fused.parameters[self.layout.turn(turn)], &mut textures)?;
                let needed = lasting.with(chain.steps[step + 1..].iter().flat_map(|later| later.reads()).collect());
                let used = chain.steps[step].reads().chain(chain.steps[step].writes());
                used.filter(|&value| !needed.has(value)).for_each(|value| release(kernels, textures[value].take()));
            }
            let next: Vec<_> = chain.carries().map(|(source, next)| (source, textures[next].clone())).collect();
            (0..textures.len())
                .filter(|&it| chain.is_fleeting(it))
                .for_each(|it| release(kernels, textures[it].take()));
            next.into_iter().for_each(|(source, texture)| textures[source] = texture);
        }
        textures.into_iter().for_each(|texture| release(kernels, texture));
        Ok(())
    }

    fn step(&self, kernels: &Kernels, index: usize, constants: &[u32], textures: &mut Textures) -> Result<()> {
        let (step, (kernel, plain), size) = (&self.chain.steps[index], &self.steps[index], self.chain.size());
        let mut call = Call { rect: step.rect, width: size.width, height: size.height, ..Call::new(&kernel.interface) };
        call.parameters[kernel.interface.first_constant()..]
            .copy_from_slice(&constants[self.layout.steps[index].clone()]);
        let made =
            |textures: &Textures, value: u8| textures[usize::from(value)].clone().expect("it comes before its use");
        call.inputs.extend(step.inputs.iter().map(|&value| made(textures, value)));
        for &(value, old) in &step.outputs {
            if textures[usize::from(value)].is_none() {
                textures[usize::from(value)] =
                    Some(kernels.pool.take(self.chain.values[usize::from(value)].cell, size)?);
            }
            call.outputs.push(made(textures, value));
            old.map(|old| copy(kernels, &made(textures, value), &made(textures, old))).transpose()?;
        }
        call.describe(&kernel.interface);
        let fault = kernels.launcher.launch(plain, &call)?;
        fault.map_or(Ok(()), |record| Err(record.describe(&kernel.interface, &call)))
    }
}

fn copy(kernels: &Kernels, dst: &Rc<Texture>, source: &Rc<Texture>) -> Result<()> {
    kernels::copy(kernels, dst, Point::ORIGIN, source, Rect::sized(source.size))
}

fn release(kernels: &Kernels, texture: Option<Rc<Texture>>) {
    texture.into_iter().for_each(|texture| kernels.pool.release(texture));
}
