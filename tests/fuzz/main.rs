//! Mutates options, source and SPIR-V, and checks that the compiler either refuses each result or handles it soundly.
//! It needs no OpenGL.
//!
//! Each test runs a few fixed cases. `GPCOGL_FUZZ_SECONDS=N` runs each for N seconds instead, and `GPCOGL_FUZZ_SEED`
//! sets the seed of the first case. Add what it finds to [`findings`].

mod campaign;
#[expect(dead_code, reason = "only the shaders are used")]
#[path = "../differential/case.rs"]
mod case;
mod findings;
mod modules;
mod options;
mod oracle;
mod shaders;
mod text;
#[path = "../differential/types.rs"]
mod types;

use gpcogl::Builder;
use oracle::Input;

#[test]
fn options() {
    campaign::run("options", 400, |random| Input { options: options::mutated(random), shader: options::SHADER.into() });
}

#[test]
fn source() {
    let shaders = shaders::all();
    campaign::run("source", 100, |random| Input {
        options: options::sound(random),
        shader: text::mutated(&shaders, random),
    });
}

#[test]
fn spirv() {
    let shaders = shaders::all();
    campaign::run("spirv", 40, |random| {
        let words = loop {
            let (options, shader) = (options::sound(random), pick(random, &shaders));
            if let Ok(words) = Builder::new().options(&options).and_then(|builder| builder.source(shader)?.emit_spirv())
            {
                break words;
            }
        };
        Input { options: options::sound(random), shader: modules::mutated(words, random) }
    });
}

fn pick<'a, T>(random: &mut fastrand::Rng, items: &'a [T]) -> &'a T {
    &items[random.usize(..items.len())]
}
