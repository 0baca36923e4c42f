//! All the text of one shader: its sources in order, and every file that they can include.

use std::path::PathBuf;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::extensions::extension_lines;
use super::lexer::{self, Kind, Line};
use super::library;
use super::source::Source;
use super::version::Version;
use crate::compiler::limits::EXPANDED_BYTES;
use crate::compiler::options::Options;
use crate::error::{Result, ensure};

/// Holds all that a compile reads from disk, so its hash can be the cache's key.
#[derive(Serialize)]
pub(crate) struct Unit {
    /// The shader's own sources, and then the included files.
    pub(super) sources: Vec<Source>,
    pub(super) own: usize,
    /// Each `#include` line, in the order found. One inside `#if 0` may name a file that does not exist.
    pub(super) includes: Vec<Include>,
}

#[derive(Serialize)]
pub(super) struct Include {
    pub(super) source: usize,
    pub(super) line: usize,
    /// The included source, or why there is none.
    pub(super) target: Result<usize, String>,
}

impl Unit {
    pub(crate) fn new(given: Vec<Source>, options: &Options) -> Result<Self> {
        let defines = options
            .final_defines()
            .into_iter()
            .map(|(name, value)| format!("#define {name} {value}\n"))
            .collect::<String>();
        ensure!(
            defines.is_empty() || !options.no_preprocess,
            Argument,
            "a define needs the preprocessor, which --no-preprocess turns off"
        );
        let mut sources =
            if defines.is_empty() { Vec::new() } else { vec![Source::new("<defines>", defines.as_bytes())?] };
        sources.extend(given);
        let mut unit = Self { own: sources.len(), sources, includes: Vec::new() };
        let (mut known, mut bytes) = (FxHashMap::default(), 0);
        for index in 0.. {
            let Some(source) = unit.sources.get(index) else { break };
            bytes += source.text.len();
            ensure!(
                bytes <= EXPANDED_BYTES,
                Limit,
                "the shader's sources and includes are larger than {EXPANDED_BYTES} bytes"
            );
            if options.no_preprocess {
                source.check_is_preprocessed()?;
            }
            let wanted: Vec<_> =
                source.numbered_lines().filter_map(|(line, tokens)| Some((line, included_name(&tokens)?))).collect();
            for (line, (name, is_quoted)) in wanted {
                let own_folder = unit.sources[index].folder.clone().filter(|_| is_quoted);
                let folders: Vec<PathBuf> =
                    own_folder.into_iter().chain(options.include_folders.iter().cloned()).collect();
                let target = unit.find(&name, &folders, &mut known);
                unit.includes.push(Include { source: index, line, target });
            }
        }
        Ok(unit)
    }

    /// The index of an included file, which is read the first time. One of the user's hides a built-in one.
    fn find(
        &mut self,
        name: &str,
        folders: &[PathBuf],
        known: &mut FxHashMap<PathBuf, usize>,
    ) -> Result<usize, String> {
        let absolute = Some(PathBuf::from(name)).filter(|path| path.is_absolute());
        let path =
            absolute.into_iter().chain(folders.iter().map(|folder| folder.join(name))).find(|path| path.is_file());
        let identity = path.as_ref().map_or(name.into(), |path| path.canonicalize().unwrap_or_else(|_| path.clone()));
        let source = match (known.get(&identity), path, library::text(name)) {
            (Some(&index), ..) => return Ok(index),
            (_, Some(path), _) => Source::read(&path),
            (_, _, Some(text)) => Source::new(format!("<{name}>"), text.as_bytes()),
            _ => return Err(not_found(name, folders)),
        };
        self.sources.push(source.map_err(|cause| cause.to_string())?);
        Ok(*known.entry(identity).or_insert(self.sources.len() - 1))
    }

    /// The newest version that the shader's own sources declare.
    pub(super) fn version(&self) -> Result<Option<Version>> {
        self.sources[..self.own].iter().try_fold(None, |newest, source| Ok(newest.max(source.version()?)))
    }

    /// The sources as one text, with `#version` and `#extension` lifted to the top.
    /// An `#extension` inside `#if` has to stay where it is.
    pub(crate) fn joined(&self, options: &Options) -> Result<String> {
        let (mut extensions, mut body, mut depth) = (Vec::new(), String::new(), 0);
        for source in &self.sources[..self.own] {
            for (_, line) in source.numbered_lines() {
                match line.directive().as_deref() {
                    Some(["version", ..]) => continue,
                    Some(["extension", name, ":", behaviour]) if depth == 0 => {
                        extensions.push((name.to_string(), behaviour.to_string()));
                        continue;
                    }
                    words => depth += lexer::change_in_depth(words),
                }
                body.extend(line.0.iter().map(|token| if token.kind == Kind::Newline { "\n" } else { token.text }));
            }
            // A last backslash would join the next source's first line to this one.
            while !body.is_empty()
                && (!body.ends_with('\n')
                    || body.trim_end_matches(['\r', '\n']).ends_with('\\') && !body.ends_with("\n\n"))
            {
                body.push('\n');
            }
        }
        extensions.extend(options.extensions.iter().cloned());
        let version = self.version()?.map(|version| format!("#version {version}\n"));
        Ok(version
            .into_iter()
            .chain(extension_lines(&extensions).into_iter().map(|line| line + "\n"))
            .chain([body])
            .collect())
    }
}

fn not_found(name: &str, folders: &[PathBuf]) -> String {
    let places: Vec<String> = folders.iter().map(|folder| format!("{folder:?}")).collect();
    let advice = library::advice(name).unwrap_or_else(|| match places.is_empty() {
        true => ": give its folder with -I".into(),
        false => format!(" in {}", places.join(", ").replace("\"\"", "\".\"")),
    });
    format!("cannot find the include file {name:?}{advice}")
}

/// The name in an `#include` line, and whether it is in quotes.
fn included_name(line: &Line<'_>) -> Option<(String, bool)> {
    line.directive().filter(|words| words.first() == Some(&"include"))?;
    let after_keyword = line.0.iter().skip_while(|token| token.text != "include").skip(1);
    let rest: String = after_keyword.filter(|token| token.kind != Kind::Comment).map(|token| token.text).collect();
    let between = |open: char, close: char| Some(rest.trim().strip_prefix(open)?.strip_suffix(close)?.to_owned());
    between('"', '"').map(|name| (name, true)).or_else(|| between('<', '>').map(|name| (name, false)))
}
