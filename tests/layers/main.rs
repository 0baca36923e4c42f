//! Keeps `src` in the order that docs/architecture.md describes.

mod imports;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use petgraph::algo::tarjan_scc;
use petgraph::graphmap::DiGraphMap;

use crate::imports::Uses;

/// From the top. Each uses only those after it, and the rest of `src`. The command is a crate of its own.
const LAYERS: [&str; 6] = ["capi", "context", "runtime", "gl", "compiler", "os"];
/// These work with no device, though `gl` lies below them.
const FREE_OF_GL: [&str; 2] = ["runtime/plan", "runtime/tuning/policy"];
/// Only `gl` may use these crates, and the table of cell formats for its constants.
const GL_CRATES: [&str; 2] = ["glow", "glutin"];
const MAX_ENTRIES: usize = 15;
const MAX_CYCLE: usize = 2;

fn src() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

static USES: LazyLock<BTreeMap<PathBuf, Uses>> =
    LazyLock::new(|| imports::of_crate(|file| fs::read_to_string(src().join(file)).ok()));

/// Each folder, from `src`, with the number of its entries.
fn folders(folder: PathBuf) -> Vec<(PathBuf, usize)> {
    let entries: Vec<_> = fs::read_dir(src().join(&folder)).unwrap().map(Result::unwrap).collect();
    let inner = entries.iter().filter(|entry| entry.path().is_dir());
    inner.flat_map(|entry| folders(folder.join(entry.file_name()))).chain([(folder.clone(), entries.len())]).collect()
}

fn assert_none(faults: impl IntoIterator<Item = String>) {
    let faults = Vec::from_iter(faults);
    assert!(faults.is_empty(), "\n{}\n", faults.join("\n"));
}

fn depth(file: &Path) -> usize {
    LAYERS.iter().position(|layer| file.starts_with(layer)).unwrap_or(LAYERS.len())
}

#[test]
fn each_layer_uses_only_those_below_it() {
    assert_none(USES.iter().flat_map(|(file, uses)| {
        let above = uses.files.iter().filter(|used| depth(used) < depth(file));
        above.map(|used| format!("{} uses {}, which is above it", file.display(), used.display()))
    }));
}

#[test]
fn only_gl_talks_to_the_driver() {
    let others = USES.iter().filter(|(file, _)| !file.starts_with("gl") && !file.ends_with("cell/format.rs"));
    assert_none(others.flat_map(|(file, uses)| {
        let used = GL_CRATES.iter().filter(|&&name| uses.crates.contains(name));
        used.map(|name| format!("{} uses {name}", file.display()))
    }));
}

#[test]
fn plans_and_the_tuners_policy_need_no_device() {
    let (all, mut faults) = (&*USES, Vec::new());
    for part in FREE_OF_GL {
        let mut reached: Vec<_> = all.keys().filter(|file| file.with_extension("").starts_with(part)).collect();
        faults.extend(reached.is_empty().then(|| format!("{part} is not there")));
        let mut seen = BTreeSet::from_iter(reached.clone());
        while let Some(file) = reached.pop() {
            let (of_gl, others): (Vec<_>, Vec<_>) = all[file].files.iter().partition(|used| used.starts_with("gl"));
            faults.extend(of_gl.first().map(|used| format!("{part} needs {} for {}", used.display(), file.display())));
            reached.extend(others.into_iter().filter(|used| seen.insert(used)));
        }
    }
    assert_none(faults);
}

#[test]
fn no_folder_is_crowded() {
    let crowded = folders(PathBuf::new()).into_iter().filter(|(_, entries)| *entries > MAX_ENTRIES);
    assert_none(crowded.map(|(folder, entries)| format!("{}/ has {entries} entries", folder.display())));
}

#[test]
fn no_cycle_joins_many_entries_of_a_folder() {
    assert_none(folders(PathBuf::new()).iter().flat_map(|(folder, _)| large_cycles(folder)));
}

fn entry_of<'a>(file: &'a Path, folder: &Path) -> Option<&'a str> {
    file.strip_prefix(folder).ok()?.iter().next()?.to_str()
}

/// Describes each, with what every entry in it uses of the others.
fn large_cycles(folder: &Path) -> Vec<String> {
    let pairs = USES.iter().flat_map(|(file, uses)| uses.files.iter().map(move |used| (file, used)));
    let edges = pairs.filter_map(|(file, used)| entry_of(file, folder).zip(entry_of(used, folder)));
    let graph = DiGraphMap::<_, ()>::from_edges(edges.filter(|(from, to)| from != to));
    let describe = |cycle: Vec<&str>| {
        let line = |entry| {
            let used: Vec<_> = graph.neighbors(entry).filter(|used| cycle.contains(used)).collect();
            format!("\n    {entry} -> {}", used.join(", "))
        };
        let lines: String = BTreeSet::from_iter(cycle.iter().copied()).into_iter().map(line).collect();
        format!("{}/ has a cycle of {} entries:{lines}", folder.display(), cycle.len())
    };
    tarjan_scc(&graph).into_iter().filter(|cycle| cycle.len() > MAX_CYCLE).map(describe).collect()
}
