//! Puts cases through the library and the driver, and reports every disagreement.

use std::env;
use std::error::Error;

use gpcogl::{Context, Settings, Variant};

use crate::call::calls_for;
use crate::case::Case;
use crate::driver::Driver;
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

pub fn is_wanted(case: &Case) -> bool {
    case.name.contains(&env::var("GPCOGL_TEST_CASE").unwrap_or_default())
}

/// Panics with every case that fails.
pub fn check_cases(cases: &[Case], variants: Variants) {
    let rig = Rig::open();
    let mut reports = Vec::new();
    for (number, case) in cases.iter().enumerate() {
        if !is_wanted(case) {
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
        let plain = library::Program::compile(&self.default, case)?;
        let fragment = library::Program::compile(&self.fragment, case)?;
        let (variants, forced) = (plain.variants()?, library::Program::compile(&self.default, case)?);
        plain.force(variants[0])?;
        let paths = [("plain variant", &plain), ("fragment path", &fragment), ("default path", &forced)];
        let mut faults = Vec::new();
        for call in calls_for(case, DEFAULT_TILE).iter().filter(|call| !call.is_hard) {
            let expected = reference.run(call);
            for (label, program) in paths {
                let fault = program.run(call)?.difference(&expected, case.tolerance);
                faults.extend(fault.map(|fault| format!("{label}: {fault}\n    in {call}")));
            }
        }
        for variant in choose(variants) {
            forced.force(variant)?;
            // Constants keep their values from call to call, so every call is made, even after a wrong one.
            let mut first_fault = None;
            for call in calls_for(case, variant.tile()) {
                let expected = (!call.is_hard).then(|| reference.run(&call));
                let result = forced.run(&call).map_err(|cause| format!("variant {variant}: {cause}\n    in {call}"))?;
                let fault = forced
                    .unexcused_stand_in(variant)?
                    .or(expected.and_then(|expected| result.difference(&expected, case.tolerance)))
                    .or(result.difference_in_bits(&plain.run(&call)?));
                first_fault = first_fault.or(fault.map(|fault| format!("variant {variant}: {fault}\n    in {call}")));
            }
            faults.extend(first_fault);
        }
        Ok(faults)
    }
}
