//! `gpcogl run`: files in, a shader, and files out.

mod arrays;
mod batch;
mod constants;
mod conversion;
mod inputs;
mod job;
mod options;
mod outputs;
mod patterns;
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
use self::outputs::Destination;
use crate::files::{CannotWrite, identity, is_dash};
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
    let runs = batch::runs(run)?;
    runs.iter().try_for_each(check_words)?;
    let builder = Shader { files: run.shader_files(), options: run.options.clone() }.builder()?;
    // An output that cannot be written is better found before a long run than after it.
    let open = |run: &Run| run.outputs.iter().map(|file| Destination::open(run, &file.value)).collect::<Result<_>>();
    let mut first_files = Some(open(&runs[0])?);
    // Each run's inputs are decoded while the device opens, or while the run before is made.
    let limit = Limit::default();
    let decode = |run: &Run| run.arguments().map(|(_, value)| Source::start(run, value, &limit)).collect();
    let mut sources = runs.iter().map(decode).peekable();
    sources.peek();
    let context = open_device(run.device.clone())?;
    limit.get_or_init(|| context.info().max_size);
    let (program, is_batch) = (builder.build(&context)?, runs.len() > 1);

    let progress = progress::start("files", Some(runs.len() as u64), run.quiet || !is_batch);
    for run in &runs {
        let (own, _) = (sources.next().expect("each run has them"), sources.peek());
        let mut job = Job::new(&context, run, program)?;
        job.take_arguments(own)?;
        job.connect_outputs(first_files.take().map_or_else(|| open(run), Ok)?)?;
        job.set_reading()?;
        job.finish(run.quiet || is_batch)?;
        progress.inc(1);
    }
    Ok(())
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
