//! A run's calls: how its words become arrays and arguments, and the loop over frames and steps.

use std::collections::HashSet;

use gpcogl::{ArrayId, Context, ProgramId, Rect, Value};

use super::inputs::{self, Look, Source, Stream, Upload};
use super::options::{Run, choice_for};
use super::outputs::{Destination, Encoding, Output};
use super::signature::{Parameter, Signature};
use super::{arrays, constants, progress};
use crate::Result;
use crate::files::{Sink, cannot_read};
use crate::formats::{Size, is_whole};

pub(super) struct Job<'a> {
    context: &'a Context,
    run: &'a Run,
    program: ProgramId,
    signature: Signature<'a>,
    /// An input's name, and the output that it gets.
    feeds: Vec<(&'a str, usize)>,
    /// The output's size.
    size: Option<Size>,
    look: Option<Look>,
    inputs: Vec<(&'a str, ArrayId)>,
    streams: Vec<Stream>,
    /// The array of each of the shader's outputs that is not dropped.
    written: Vec<Option<ArrayId>>,
    outputs: Vec<Output>,
}

impl<'a> Job<'a> {
    pub(super) fn new(context: &'a Context, run: &'a Run, program: ProgramId) -> Result<Self> {
        context.require_constants(program)?;
        let signature = Signature::of(context, program)?;
        let as_raw = run.raw_size.map(|raw| signature.output_size(raw, raw.depth));
        Ok(Self {
            context,
            run,
            program,
            feeds: feeds(run, &signature)?,
            size: run.size.or(as_raw),
            look: None,
            inputs: Vec::new(),
            streams: Vec::new(),
            written: vec![None; signature.outputs.len()],
            outputs: Vec::new(),
            signature,
        })
    }

    /// The output that an input gets.
    fn fed_by(&self, input: &str) -> Option<usize> {
        self.feeds.iter().find(|(name, _)| *name == input).map(|&(_, output)| output)
    }

    fn array_of(&self, input: &str) -> Option<ArrayId> {
        self.inputs.iter().find(|(name, _)| *name == input).map(|&(_, array)| array)
    }

    /// There is a source for each argument, though those of constants go unused.
    pub(super) fn take_arguments(&mut self, sources: Vec<Source>) -> Result<()> {
        let Self { context, run, .. } = *self;
        let (mut sizes, mut constants) = (Vec::new(), Vec::new());
        for ((name, value), source) in run.arguments().zip(sources) {
            let sampler = match self.signature.parameter(name)? {
                Parameter::Input(sampler) => sampler,
                Parameter::Constant(glsl) => {
                    constants.push((name, glsl, value));
                    continue;
                }
            };
            let fed_by = self.fed_by(name);
            if fed_by.is_some() && run.raw_input(value).is_some() {
                return Err(format!("'{name}' is fed, so it cannot be a stream of frames too").into());
            }
            let mut upload = Upload::new(context, run, value, source, sampler)?;
            sizes.push((name, upload.size));
            self.look = self.look.take().or(upload.look.take());
            let written = fed_by.map(|output| self.signature.outputs[output].1);
            let input =
                upload.into_input(context, sampler.scalar, written).map_err(|cause| cannot_read(value, cause))?;
            self.inputs.push((name, input.array));
            self.streams.extend(input.stream);
        }
        self.settle_size(&sizes)?;
        for (name, glsl, value) in constants {
            let bytes = constants::parse(name, &glsl, &value.to_string_lossy(), self.size)?;
            context.program_set(self.program, name, &bytes)?;
        }
        match self.signature.needed_inputs().find(|name| self.array_of(name).is_none() && self.fed_by(name).is_none()) {
            Some(name) => Err(format!("the shader reads '{name}': give {name}=FILE").into()),
            None => Ok(()),
        }
    }

    /// The default has the first input's sides, and the first volume's depth.
    fn settle_size(&mut self, inputs: &[(&str, Size)]) -> Result<()> {
        let depth = inputs.iter().find_map(|(_, size)| size.depth);
        self.size = self.size.or(inputs.first().map(|&(_, first)| self.signature.output_size(first, depth)));
        match inputs.iter().find(|&&(name, own)| self.fed_by(name).is_some() && Some(own) != self.size).zip(self.size) {
            Some(((name, own), size)) => {
                Err(format!("'{name}' is fed the output, which is {size}, but it starts as {own}").into())
            }
            None => Ok(()),
        }
    }

    pub(super) fn connect_outputs(&mut self, files: Vec<Destination>) -> Result<()> {
        let Self { context, run, .. } = *self;
        let places = run.outputs.iter().map(|file| self.signature.output(file.name.as_deref()));
        let places = places.collect::<Result<Vec<_>>>()?;
        let size = self.size.ok_or("no input tells the output's size: give --size WxH")?;
        let create = |cell| arrays::create(context, cell, size);

        // A fed input and its output are one array, as the library lets a call work in place.
        for &(name, place) in &self.feeds {
            if self.array_of(name).is_none() {
                self.inputs.push((name, create(self.signature.outputs[place].1)?));
            }
            self.written[place] = self.array_of(name);
        }
        for (&place, file) in places.iter().zip(files) {
            let cell = self.signature.outputs[place].1;
            let encoding = Encoding::new(run, file.format, cell, self.look.as_ref())?;
            let is_shared = places.iter().filter(|&&other| other == place).count() > 1;
            let array = match self.written[place] {
                Some(array) => array,
                None => create(if is_shared { cell } else { encoding.narrowest(cell)? })?,
            };
            self.written[place] = Some(array);
            self.outputs.push(encoding.start(context, array, file)?);
        }
        if self.written[0].is_none() {
            self.written[0] = Some(create(self.signature.outputs[0].1)?);
        }
        Ok(())
    }

    pub(super) fn set_reading(&self) -> Result<()> {
        let Self { context, run, .. } = *self;
        for name in run.edges.iter().filter_map(|edge| edge.name.as_deref()) {
            self.signature.input("--edge", name)?;
        }
        for name in run.filters.iter().filter_map(|filter| filter.name.as_deref()) {
            if is_whole(self.signature.input("--filter", name)?.scalar) {
                return Err(format!("--filter takes an input of floats, and '{name}' reads integers").into());
            }
        }
        for &(name, array) in &self.inputs {
            if let Some(edge) = choice_for(&run.edges, name) {
                context.array_set_edge(array, edge.into())?;
            }
            if let Some(filter) = choice_for(&run.filters, name)
                && !is_whole(context.array_shape(array)?.0.scalar())
            {
                context.array_set_filter(array, filter.into())?;
            }
        }
        Ok(())
    }

    /// Computes, writes the outputs, and frees the arrays.
    pub(super) fn finish(mut self, is_quiet: bool) -> Result<()> {
        let (context, computed) = (self.context, self.compute(is_quiet));
        let (inputs, converted) = (self.inputs.iter().map(|it| it.1), self.outputs.iter().map(|it| it.conversion.to));
        let arrays: HashSet<ArrayId> = inputs.chain(converted).chain(self.written.into_iter().flatten()).collect();

        // Whole frames reach a pipe even if the run has failed. No file is replaced until all are written.
        let (streams, others): (Vec<_>, Vec<_>) = self.outputs.into_iter().partition(Output::is_stream);
        let finish =
            |outputs: Vec<Output>| outputs.into_iter().map(|it| it.finish(context)).collect::<Result<Vec<_>>>();
        let streams = computed.and(finish(streams))?;
        streams.into_iter().chain(finish(others)?).flatten().try_for_each(Sink::commit)?;
        Ok(arrays.into_iter().try_for_each(|array| context.array_free(array))?)
    }

    /// Computes every frame, or those before an output fails.
    fn compute(&mut self, is_quiet: bool) -> Result<()> {
        let Self { context, run, program, .. } = *self;
        let index =
            run.index.as_deref().map(|name| self.signature.index(name).map(|value| (name, value))).transpose()?;
        let further = self.signature.outputs.iter().zip(&self.written).skip(1);
        let further = further.filter_map(|((name, _), array)| Some((&**name, (*array)?)));
        let arrays: Vec<(&str, Value)> =
            self.inputs.iter().copied().chain(further).map(|(name, array)| (name, array.into())).collect();
        let is_fed = |array: &&ArrayId| self.inputs.iter().any(|input| input.1 == **array);
        let unfed: Vec<_> = self.written.iter().flatten().filter(|array| !is_fed(array)).collect();

        let frames = run.frames.or(self.streams.is_empty().then_some(1));
        let unit = if run.steps > 1 { "steps" } else { "frames" };
        let progress = progress::start(unit, frames.map(|frames| frames.saturating_mul(run.steps)), is_quiet);
        let mut calls = 0..;
        for frame in 0..frames.unwrap_or(u64::MAX) {
            if !inputs::advance(context, &self.streams, frame)? {
                break;
            }
            // A cell that the shader discards must not show the frame before.
            unfed.iter().filter(|_| frame > 0).try_for_each(|&&array| context.array_clear(array))?;
            for call in calls.by_ref().take(run.steps as usize) {
                let counted = index.map(|(name, value)| (name, value(call)));
                context.compute(program, self.written[0], Rect::ALL, arrays.iter().copied().chain(counted))?;
                progress.inc(1);
            }
            for output in &mut self.outputs {
                if !output.advance(context, frame)? {
                    return Ok(());
                }
            }
        }
        Ok(context.finish()?)
    }
}

fn feeds<'a>(run: &'a Run, signature: &Signature<'_>) -> Result<Vec<(&'a str, usize)>> {
    let mut feeds = Vec::new();
    for word in &run.feeds {
        let (input, output) = word.split_once('=').map_or((&**word, None), |(input, output)| (input, Some(output)));
        let (scalar, place) = (signature.input("--feed", input)?.scalar, signature.output(output)?);
        let (output, cell) = &signature.outputs[place];
        if cell.scalar() != scalar {
            return Err(format!("'{input}' reads {scalar}, so it cannot be fed the output {cell} {output}").into());
        }
        if feeds.iter().any(|&(other, taken)| other == input || taken == place) {
            return Err(format!("--feed {word}: each input needs an output of its own, as --feed INPUT=OUTPUT").into());
        }
        feeds.push((input, place));
    }
    Ok(feeds)
}
