//! What the compiler owes any input, however wrong.

use gpcogl::{Builder, ErrorKind, Result, TargetEnv, validate};

#[derive(Clone)]
pub struct Input {
    pub options: String,
    /// Source or SPIR-V.
    pub shader: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Accepted,
    Refused(ErrorKind),
}

/// Sends an input down every path that needs no device. An error describes a fault of the library.
pub fn judge(input: &Input) -> Result<Verdict, String> {
    let mut builder = Builder::new();
    if let Err(kind) = unless_internal("options", builder.options(&input.options))? {
        return Ok(Verdict::Refused(kind));
    }
    check_options_display(&builder)?;
    let resources = builder.file_contents("case", &input.shader).and_then(|builder| builder.emit_resources_json());
    if let Err(kind) = unless_internal("resources", resources)? {
        return Ok(Verdict::Refused(kind));
    }
    _ = unless_internal("source", builder.get_source())?;

    let runs = unless_internal("check", builder.check())?;
    if let Ok(words) = unless_internal("SPIR-V", builder.emit_spirv())? {
        let bytes = bytemuck::cast_slice(&words);
        validate(bytes, newest_target()).map_err(|cause| format!("the emitted SPIR-V is invalid: {cause}"))?;
        if runs.is_ok() {
            check_runs("SPIR-V", bytes)?;
        }
    }
    if let (Ok(glsl), Ok(())) = (unless_internal("GLSL", builder.emit_glsl())?, runs) {
        check_runs("GLSL", glsl.as_bytes())?;
    }
    Ok(runs.map_or_else(Verdict::Refused, |()| Verdict::Accepted))
}

/// The target whose rules allow the most.
pub fn newest_target() -> TargetEnv {
    "spv1.5".parse().unwrap()
}

fn unless_internal<T>(step: &str, result: Result<T>) -> Result<Result<T, ErrorKind>, String> {
    match result {
        Err(error) if error.kind() == ErrorKind::Internal => Err(format!("{step}: {error}")),
        other => Ok(other.map_err(|error| error.kind())),
    }
}

/// Options display as a string that parses to the same.
fn check_options_display(builder: &Builder) -> Result<(), String> {
    let shown = builder.get_options().to_string();
    match Builder::new().options(&shown).map(|again| again.get_options().to_string()) {
        Ok(again) if again == shown => Ok(()),
        other => Err(format!("the options do not survive their display:\n{shown:?} gives {other:?}")),
    }
}

/// What is emitted for a shader that runs must be well formed itself.
fn check_runs(format: &str, emitted: &[u8]) -> Result<(), String> {
    match Builder::new().file_contents("emitted", emitted).and_then(|builder| builder.check()) {
        Err(error) if matches!(error.kind(), ErrorKind::Internal | ErrorKind::Compile) => {
            Err(format!("the emitted {format} does not compile: {error}"))
        }
        _ => Ok(()),
    }
}
