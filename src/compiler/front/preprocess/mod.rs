//! Runs glslang's preprocessor over a unit, within the limits on size and on include depth.

mod directives;
mod expansion;
mod masking;

use rustc_hash::FxHashMap;

use self::expansion::Macros;
use super::glslang::{self, Client};
use super::messages;
use super::names::label;
use super::unit::Unit;
use super::version::Version;
use crate::compiler::limits::{EXPANDED_BYTES, INCLUDE_DEPTH};
use crate::error::{Error, Result, error};

/// A unit's texts, ready for glslang.
pub(super) struct Prepared<'a> {
    unit: &'a Unit,
    version: Version,
    /// The shader's own sources, as one.
    own: String,
    included: Vec<String>,
    macros: Macros,
    /// What is left of [`EXPANDED_BYTES`] for included files.
    budget: usize,
}

impl<'a> Prepared<'a> {
    pub(super) fn new(unit: &'a Unit, version: Version) -> Result<Self> {
        let numbers: FxHashMap<_, _> = unit
            .includes
            .iter()
            .enumerate()
            .map(|(number, include)| ((include.source, include.line), number))
            .collect();
        let prepare = |index: usize| {
            directives::prepare(&unit.sources[index], version, |line| numbers.get(&(index, line)).copied())
        };
        let own: String = (0..unit.own)
            .map(|index| Ok(format!("#line 1 \"{}\"\n{}", label(index), prepare(index)?)))
            .collect::<Result<_>>()?;
        let included: Vec<String> = (unit.own..unit.sources.len()).map(prepare).collect::<Result<_>>()?;
        let mut macros = Macros::default();
        included.iter().chain([&own]).for_each(|text| macros.learn(text));
        Ok(Self { unit, version, budget: EXPANDED_BYTES - macros.cost(&own, EXPANDED_BYTES)?, own, included, macros })
    }

    pub(super) fn preprocess(&self, header: &str, client: Client) -> Result<String> {
        let mut includer = Includer {
            prepared: self,
            open: Vec::new(),
            was_included: vec![false; self.unit.sources.len()],
            budget: self.budget,
            failure: None,
        };
        let preamble = masking::preamble(self.version);
        let text = glslang::preprocess(&[header, &self.own].concat(), &preamble, client, &mut |number, depth| {
            includer.answer(number, depth)
        });
        let complain = |log: String| messages::of_preprocessor(&masking::unmask(&log), &self.unit.sources);
        includer.failure.map_or(text?.map(|text| masking::unmask(&text)).map_err(complain), Err)
    }
}

struct Includer<'a> {
    prepared: &'a Prepared<'a>,
    /// The included files that are being read, outermost first.
    open: Vec<usize>,
    was_included: Vec<bool>,
    budget: usize,
    failure: Option<Error>,
}

impl Includer<'_> {
    /// The label and text for an `#include`. After a failure all are empty, so that glslang ends soon.
    fn answer(&mut self, number: &str, depth: usize) -> Option<(String, String)> {
        let include = self.prepared.unit.includes.get(number.parse::<usize>().ok()?)?;
        if self.failure.is_none() {
            let complain = |message: &str| self.prepared.unit.sources[include.source].error_at(include.line, message);
            match include
                .target
                .as_ref()
                .map_err(|cause| complain(cause))
                .and_then(|&index| self.enter(index, depth, complain))
            {
                Ok(answer) => return Some(answer),
                Err(error) => self.failure = Some(error),
            }
        }
        Some((label(include.source), String::new()))
    }

    fn enter(&mut self, index: usize, depth: usize, complain: impl Fn(&str) -> Error) -> Result<(String, String)> {
        let Prepared { unit, included, macros, .. } = self.prepared;
        if std::mem::replace(&mut self.was_included[index], true) && unit.sources[index].has_pragma_once() {
            return Ok((label(index), String::new()));
        }
        self.open.truncate(depth.saturating_sub(1));
        // A file may well include itself once more behind a guard. Only a cycle that goes on is an error.
        if self.open.iter().filter(|&&open| open == index).count() >= 2 {
            let start = self.open.iter().rposition(|&open| open == index).unwrap_or(0);
            let names: Vec<String> =
                self.open[start..].iter().chain([&index]).map(|&open| unit.sources[open].printable_name()).collect();
            return Err(complain(&format!("include cycle: {}", names.join(" -> "))));
        }
        if depth > INCLUDE_DEPTH {
            return Err(error!(Limit, "{}", complain(&format!("includes are nested more than {INCLUDE_DEPTH} deep"))));
        }
        self.open.push(index);
        let text = &included[index - unit.own];
        self.budget -= macros.cost(text, self.budget)?;
        Ok((label(index), text.clone()))
    }
}
