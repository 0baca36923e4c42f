//! Runs seeded cases, and keeps the input of each that fails.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::Write;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{env, fs, io, thread};

use fastrand::Rng;

use crate::oracle::{self, Input, Verdict};

/// In a timed run, a case that takes longer than this is a finding.
const SLOW: Duration = Duration::from_secs(5);
/// This only turns a hang into a failure.
const HUNG: Duration = Duration::from_secs(60);

/// Each case depends on its own seed alone, so a run that starts at that seed repeats it.
pub fn run(name: &str, quick_cases: u64, generate: impl Fn(&mut Rng) -> Input) {
    let (first, seconds) = (setting("GPCOGL_FUZZ_SEED").unwrap_or(0), setting("GPCOGL_FUZZ_SECONDS"));
    let folder = tempfile::Builder::new().prefix(&format!("gpcogl-fuzz-{name}-")).tempdir().unwrap().keep();
    let (latest, start) = (folder.join("latest"), Instant::now());
    say(format!("{name}: after a crash, the case is in {}", latest.display()));

    let (mut cases, mut accepted, mut findings) = (0, 0, BTreeMap::new());
    while seconds.map_or(cases < quick_cases, |seconds| start.elapsed().as_secs() < seconds) {
        let seed = first.wrapping_add(cases);
        fs::create_dir_all(&latest).unwrap();
        fs::write(latest.join("seed"), seed.to_string()).unwrap();
        let input = generate(&mut Rng::with_seed(seed));
        fs::write(latest.join("options"), &input.options).unwrap();
        fs::write(latest.join("shader"), &input.shader).unwrap();

        let began = Instant::now();
        let fault = match judge_with_patience(input.clone(), latest.display()) {
            Ok(_) if seconds.is_some() && began.elapsed() > SLOW && is_slow(&input) => Some("it is slow".into()),
            Ok(verdict) => {
                accepted += u64::from(verdict == Verdict::Accepted);
                None
            }
            Err(fault) => Some(fault),
        };
        if let Some(fault) = fault {
            findings.entry(gist(&fault)).or_insert_with(|| {
                let kept = folder.join(seed.to_string());
                fs::rename(&latest, &kept).unwrap();
                say(format!("{name}: GPCOGL_FUZZ_SEED={seed}, kept in {}: {fault}", kept.display()));
                seed
            });
        }
        cases += 1;
    }
    say(format!("{name}: {cases} cases in {:.1?}, {accepted} accepted", start.elapsed()));
    assert!(findings.is_empty(), "faults and their seeds: {findings:#?}");
    fs::remove_dir_all(folder).unwrap();
    assert!(cases < quick_cases || (1..cases).contains(&accepted), "the cases must be of both kinds, sound and not");
}

pub fn judge_with_patience(input: Input, name: impl Display) -> Result<Verdict, String> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || sender.send(oracle::judge(&input)));
    match receiver.recv_timeout(HUNG) {
        Ok(outcome) => outcome,
        Err(RecvTimeoutError::Disconnected) => Err("a panic reached the caller".into()),
        Err(RecvTimeoutError::Timeout) => panic!("this case hangs: {name}"),
    }
}

/// A second look tells a slow case from a busy moment.
fn is_slow(input: &Input) -> bool {
    let began = Instant::now();
    oracle::judge(input).is_ok() && began.elapsed() > SLOW
}

/// What two reports of the same fault have in common.
fn gist(fault: &str) -> String {
    fault.lines().take(1).flat_map(str::chars).filter(|letter| !letter.is_ascii_digit()).take(120).collect()
}

fn setting(name: &str) -> Option<u64> {
    env::var(name).ok().map(|value| value.parse().unwrap_or_else(|_| panic!("{name} must be a number")))
}

/// The harness holds back what `eprintln!` writes, and a crash would lose it.
fn say(line: String) {
    io::stderr().write_all((line + "\n").as_bytes()).unwrap();
}
