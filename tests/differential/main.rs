//! Runs shaders through the library and directly through the driver, and wants equal results.
//!
//! The shaders come from `corpus/` (see [`case`] for its format) and from [`generator`]. Each runs
//! on the default path, on the fragment path and under the variants that the tuner can choose. Each variant
//! must also give the bits of the plain one.
//!
//! | variable | effect |
//! | --- | --- |
//! | `GPCOGL_TEST_ALL_VARIANTS=1` | force every variant on every shader |
//! | `GPCOGL_TEST_CASE=text` | run only the cases whose name contains the text |
//! | `GPCOGL_TEST_SEED=n` | the seed of the first random shader |
//! | `GPCOGL_TEST_SHADERS=n` | how many random shaders to run |

mod call;
mod case;
mod check;
#[expect(unsafe_code, reason = "it stands in for OpenGL functions")]
mod compilers;
#[expect(unsafe_code, reason = "it calls OpenGL")]
mod driver;
mod generator;
mod grid;
mod library;
#[expect(unsafe_code, reason = "it stands in for OpenGL functions")]
mod shuffles;
#[expect(unsafe_code, reason = "it hands OpenGL functions to the library")]
mod stand_ins;
mod types;

use check::{Variants, check_cases};

/// One test for each file of the corpus, so that the topics run side by side.
macro_rules! topics {
    ($variants:expr => $($topic:ident),+) => {$(
        #[test]
        fn $topic() {
            let text = include_str!(concat!("corpus/", stringify!($topic), ".glsl"));
            check_cases(&case::parse(text), $variants);
        }
    )+};
}

topics!(Variants::Rotating(1) =>
    aggregates, arithmetic, branches, cell_types, constants, functions, loops, textures, versions, volumes);

// The shapes that an optimiser gets wrong.
topics!(Variants::All => coordinates, divergence, filters, formats, loop_limit, products, rounding, stencils, volume_stencils);

/// One test for each share of the random shaders, for the same reason.
macro_rules! random_shares {
    ($($name:ident = $share:literal),+) => {
        const SHARES: usize = [$($share),+].len();
        $(
            #[test]
            fn $name() {
                check_random_shaders($share);
            }
        )+
    };
}

random_shares!(random_0 = 0, random_1 = 1, random_2 = 2, random_3 = 3);

fn check_random_shaders(share: usize) {
    let first = number_from_env("GPCOGL_TEST_SEED").unwrap_or(1);
    let count = number_from_env("GPCOGL_TEST_SHADERS").unwrap_or(24);
    let seeds = (first..first + count).skip(share).step_by(SHARES);
    let text: String = seeds.map(generator::random_case).collect();
    check_cases(&case::parse(&text), Variants::Rotating(2));
}

fn number_from_env(name: &str) -> Option<u64> {
    let number = std::env::var(name).ok()?.parse();
    Some(number.unwrap_or_else(|error| panic!("{name}: {error}")))
}
