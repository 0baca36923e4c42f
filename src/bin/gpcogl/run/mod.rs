//! `gpcogl run`: files in, a shader, and files out.

mod arrays;
mod constants;
mod conversion;
mod inputs;
mod job;
mod options;
mod outputs;
mod progress;
mod signature;
mod streams;

use std::collections::HashSet;
use std::hash::Hash;
use std::io;

use self::inputs::{Limit, Source};
use self::job::Job;
pub(crate) use self::options::Run;
use self::options::has_known_format;
use self::outputs::Output;
use crate::files::{CannotWrite, Sink, identity, is_dash};
use crate::shader::Shader;
use crate::{Result, open_device};

pub(crate) fn run(run: &Run) -> Result<()> {
    match compute_and_write(run) {
        // A reader such as `head` has all that it wants. With more outputs than that one, the others are unfinished.
        Err(error) if run.outputs.len() == 1 && is_broken_pipe(&*error) => Ok(()),
        outcome => outcome,
    }
}

fn is_broken_pipe(error: &(dyn std::error::Error + 'static)) -> bool {
    error.downcast_ref::<CannotWrite>().is_some_and(|error| error.cause.kind() == io::ErrorKind::BrokenPipe)
}

fn compute_and_write(run: &Run) -> Result<()> {
    check_words(run)?;
    let builder = Shader { files: run.shader_files(), options: run.options.clone() }.builder()?;
    // An output that cannot be written is better found before a long run than after it.
    let files = run.outputs.iter().map(|file| Ok((run.output_format(&file.value)?, Sink::create(&file.value)?)));
    let files = files.collect::<Result<_>>()?;
    let limit = Limit::default();
    let sources = run.arguments().map(|(_, value)| Source::start(run, value, &limit)).collect();

    let context = open_device(run.device.clone())?;
    limit.get_or_init(|| context.info().max_size);
    let mut job = Job::new(&context, run, builder.build(&context)?)?;
    job.take_arguments(sources)?;
    job.connect_outputs(files)?;
    job.set_reading()?;
    let computed = job.compute();

    // Whole frames reach a pipe even if the run has failed. No file is replaced until all are written.
    let (streams, others): (Vec<_>, Vec<_>) = job.outputs.into_iter().partition(Output::is_stream);
    let finish = |outputs: Vec<Output>| outputs.into_iter().map(|it| it.finish(&context)).collect::<Result<Vec<_>>>();
    let streams = computed.and(finish(streams))?;
    streams.into_iter().chain(finish(others)?).try_for_each(Sink::commit)
}

/// Refuses words that contradict each other.
fn check_words(run: &Run) -> Result<()> {
    let shaders = run.shader_files();
    if shaders.is_empty() {
        return Err("there is no shader among the arguments. Write ./ before a file whose name has =".into());
    }
    if let Some(file) = shaders.iter().find(|file| has_known_format(file)).map(|file| file.display()) {
        return Err(format!("{file} needs the name of the shader's input, as NAME={file}").into());
    }
    if let Some(name) = repeated(run.arguments().map(|(name, _)| name).chain(run.index.as_deref())) {
        return Err(format!("'{name}' is given twice").into());
    }
    if run.words.iter().filter(|word| is_dash(&word.value)).count() > 1 {
        return Err("standard input can be read only once".into());
    }
    let outputs: Vec<_> = run.outputs.iter().map(|file| identity(&file.value)).collect();
    if let Some(path) = repeated(&outputs) {
        return Err(format!("two outputs go to {}", path.display()).into());
    }
    match shaders.iter().find(|shader| !is_dash(shader) && outputs.contains(&identity(shader))) {
        Some(shader) => Err(format!("an output would overwrite the shader {}", shader.display()).into()),
        None => Ok(()),
    }
}

fn repeated<T: Copy + Eq + Hash>(items: impl IntoIterator<Item = T>) -> Option<T> {
    let mut seen = HashSet::new();
    items.into_iter().find(|&item| !seen.insert(item))
}
