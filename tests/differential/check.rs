//! Puts cases through the library and the driver, and reports every disagreement.

use std::env;
use std::error::Error;

use gpcogl::{Context, Settings, Variant};

use crate::call::calls_for;
use crate::case::Case;
use crate::driver::{self, Driver};
use crate::library;

/// The tile that sizes the arrays when no variant is forced.
const DEFAULT_TILE: (u32, u32) = (64, 32);

/// Which of a program's variants to force. Compiling one takes llvmpipe up to a second.
#[derive(Clone, Copy)]
pub enum Variants {
    All,
    /// This many, and the next ones for the next case.
    Rotating(usize),
}

impl Variants {
    pub fn choose(self, all: Vec<Variant>, case_number: usize) -> Vec<Variant> {
        let wants_all = env::var("GPCOGL_TEST_ALL_VARIANTS").is_ok_and(|value| value == "1");
        match self {
            Self::Rotating(count) if count < all.len() && !wants_all => {
                let rotation = all.into_iter().cycle();
                rotation.skip(case_number * count).take(count).collect()
            }
            _ => all,
        }
    }
}

/// Panics with every case that fails.
pub fn check_cases(cases: &[Case], variants: Variants) {
    let rig = Rig::open();
    let wanted = env::var("GPCOGL_TEST_CASE").unwrap_or_default();
    let mut reports = Vec::new();
    for (number, case) in cases.iter().enumerate() {
        if !case.name.contains(&wanted) {
            continue;
        }
        let faults =
            rig.faults(case, |all| variants.choose(all, number)).unwrap_or_else(|error| vec![error.to_string()]);
        if !faults.is_empty() {
            let shader = case.version.heading(&case.text);
            reports.push(format!("== {}\n{}\n\n{shader}", case.name, faults.join("\n")));
        }
    }
    assert!(
        reports.is_empty(),
        "{} of {} cases fail on {}:\n\n{}",
        reports.len(),
        cases.len(),
        rig.default.info().renderer,
        reports.join("\n"),
    );
}

/// Three contexts on one device.
struct Rig {
    default: Context,
    fragment: Context,
    driver: Driver,
}

impl Rig {
    fn open() -> Self {
        let context = |fragment_only| {
            // Neither timings nor an earlier run may decide what is tested.
            let settings = Settings { fragment_only, tune: false, cache: false, ..Settings::from_env() };
            Context::new(settings).expect("a device")
        };
        let default = context(false);
        Self { driver: Driver::open(&default.info().renderer), fragment: context(true), default }
    }

    /// One line for each path or variant on which the case goes wrong.
    fn faults(
        &self,
        case: &Case,
        choose: impl FnOnce(Vec<Variant>) -> Vec<Variant>,
    ) -> Result<Vec<String>, Box<dyn Error>> {
        let reference = self.driver.compile(case).map_err(|log| format!("driver: {log}"))?;
        let default = library::Program::compile(&self.default, case)?;
        let fragment = library::Program::compile(&self.fragment, case)?;
        let paths = [("default path", &default), ("fragment path", &fragment)];
        let mut faults = compare(case, DEFAULT_TILE, &reference, &paths);
        for variant in choose(default.variants()?) {
            default.force(variant)?;
            let label = format!("variant {variant}");
            faults.extend(compare(case, variant.tile(), &reference, &[(&label, &default)]));
        }
        Ok(faults)
    }
}

/// Describes each program's first wrong call. Constants keep their values from call to call, so
/// every program gets every call that the reference gets, even after a wrong one.
fn compare(
    case: &Case,
    tile: (u32, u32),
    reference: &driver::Program,
    programs: &[(&str, &library::Program)],
) -> Vec<String> {
    let mut faults = vec![None; programs.len()];
    for call in calls_for(case, tile) {
        let expected = reference.run(&call);
        for ((label, program), first_fault) in programs.iter().zip(&mut faults) {
            let fault = match program.run(&call) {
                Ok(result) => result.difference(&expected, case.tolerance),
                Err(error) => Some(error.to_string()),
            };
            if let Some(fault) = fault {
                first_fault.get_or_insert(format!("{label}: {fault}\n    in {call}"));
            }
        }
    }
    faults.into_iter().flatten().collect()
}
