//! An input that is a folder, which makes a run for each of its files.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::options::{Run, has_known_format};
use super::patterns;
use crate::Result;
use crate::files::{cannot_read, identity, is_dash};

/// The runs that the words ask for, in the order of their files' names.
pub(super) fn runs(run: &Run) -> Result<Vec<Run>> {
    let is_batch = run.outputs.iter().any(|file| patterns::for_input(&file.value, "".as_ref()).is_some());
    let mut folders = run.words.iter().enumerate().filter(|(_, word)| word.name.is_some() && word.value.is_dir());
    let Some((place, folder)) = folders.next().filter(|_| is_batch) else { return Ok(vec![run.clone()]) };
    if folders.next().is_some() {
        return Err("only one input can be a folder".into());
    }
    if run.raw.is_some() || run.frames.is_some() || run.words.iter().any(|word| is_dash(&word.value)) {
        return Err("with a folder as an input, there can be no frames and no standard input".into());
    }
    let files = listing(&folder.value).map_err(|cause| cannot_read(&folder.value, cause))?;
    let for_file = |file: &PathBuf| {
        let mut own = run.clone();
        own.words[place].value = file.clone();
        for output in &mut own.outputs {
            let name = patterns::for_input(&output.value, file.file_stem().unwrap_or_default());
            output.value = name.ok_or_else(|| {
                format!("every file of the folder would go to {}. Put %s in that name", output.value.display())
            })?;
        }
        Ok(own)
    };
    let runs = files.iter().map(for_file).collect::<Result<Vec<_>>>()?;
    check_apart(&runs, &files).map(|()| runs)
}

/// Hidden files are left out, such as those that macOS puts beside each picture.
fn listing(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    let is_hidden = |file: &Path| file.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    files.retain(|file| has_known_format(file) && !is_hidden(file) && !file.is_dir());
    files.sort();
    if files.is_empty() { Err("it has no PNG, JPEG or .npy files".into()) } else { Ok(files) }
}

/// No run may write what another one reads or writes.
fn check_apart(runs: &[Run], files: &[PathBuf]) -> Result<()> {
    let mut users_of = HashMap::new();
    for (run, file) in runs.iter().zip(files) {
        for (_, input) in run.arguments() {
            users_of.entry(identity(input)).or_insert_with(Vec::new).push(file);
        }
    }
    for (run, file) in runs.iter().zip(files) {
        for output in &run.outputs {
            let users = users_of.entry(identity(&output.value)).or_default();
            if let Some(other) = users.iter().find(|&&other| other != file) {
                let [file, output, other] = [file, &output.value, other].map(|path| path.display());
                return Err(format!("{file} would go to {output}, which the run for {other} needs too").into());
            }
            users.push(file);
        }
    }
    Ok(())
}
