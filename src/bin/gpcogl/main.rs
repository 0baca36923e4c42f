//! The `gpcogl` command.

mod files;
mod formats;
mod run;
mod shader;
mod table;

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, ValueEnum};
use gpcogl::{Context, Settings};

use crate::files::{Sink, identity, is_dash};
use crate::shader::Shader;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// Runs, checks, converts and inspects gpcogl shaders, and lists the devices that can run them
#[derive(Parser)]
#[command(name = "gpcogl", version, after_help = "Exit status: 0 on success, 1 on failure, 2 for wrong usage.")]
enum Command {
    /// Run a shader on pictures, NumPy arrays or a stream of video frames
    Run(Box<run::Run>),
    /// List the devices, GPUs first
    Devices,
    /// Check a shader, or emit it as SPIR-V, SPIR-V text or GLSL. Needs no device
    Compile {
        /// What to write [default: by the output's extension (.spvasm, .glsl, .frag), else spirv]
        #[arg(long, value_name = "FORMAT")]
        emit: Option<Format>,
        /// Where to write it, or - for standard output. With neither this nor --emit, the shader is only checked
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
        #[command(flatten)]
        shader: Shader,
    },
    /// List what a shader declares. Needs no device
    Reflect {
        /// Write JSON in place of a table
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        shader: Shader,
    },
    /// Say how a shader would run on a device and why, and show the GLSL that the driver gets
    Explain {
        /// gpu, cpu, an index, a DRM path or part of a name [default: as the library chooses]
        #[arg(long)]
        device: Option<String>,
        /// Show what one cell computes and reads, in the compiler's notation. This needs no device
        #[arg(long, conflicts_with = "device")]
        ir: bool,
        #[command(flatten)]
        shader: Shader,
    },
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Spirv,
    SpirvText,
    Glsl,
}

fn compile(shader: Shader, format: Option<Format>, output: Option<PathBuf>) -> Result<Vec<u8>> {
    let implied = output.as_ref().map(|path| match path.extension().and_then(|extension| extension.to_str()) {
        Some("spvasm") => Format::SpirvText,
        Some("glsl" | "frag") => Format::Glsl,
        _ => Format::Spirv,
    });
    let file = output.filter(|path| !is_dash(path));
    if file.as_deref().is_some_and(|path| shader.files.iter().any(|input| identity(input) == identity(path))) {
        return Err("the output would overwrite an input file".into());
    }
    let builder = shader.builder()?;
    let bytes = match format.or(implied) {
        None => return Ok(builder.check().map(|()| Vec::new())?),
        Some(Format::Spirv) if file.is_none() && io::stdout().is_terminal() => {
            return Err("SPIR-V is binary: give -o FILE, or --emit spirv-text".into());
        }
        Some(Format::Spirv) => bytemuck::cast_slice(&builder.emit_spirv()?).to_vec(),
        Some(Format::SpirvText) => builder.emit_spirv_text()?.into(),
        Some(Format::Glsl) => builder.emit_glsl()?.into(),
    };
    let Some(path) = file else { return Ok(bytes) };
    let sink = Sink::create(&path)?;
    sink.write(|file| file.write_all(&bytes))?;
    sink.commit().map(|()| Vec::new())
}

fn open_device(device: Option<String>) -> Result<Context> {
    let settings = Settings::from_env();
    let context = Context::new(Settings { device: device.or(settings.device.clone()), ..settings })?;
    context.info().warnings.iter().for_each(|warning| eprintln!("gpcogl: {warning}"));
    Ok(context)
}

/// Returns what goes to standard output.
fn execute(command: Command) -> Result<Vec<u8>> {
    Ok(match command {
        Command::Run(options) => run::run(&options).map(|()| Vec::new())?,
        Command::Devices => table::devices(&gpcogl::devices()?).into(),
        Command::Compile { emit, output, shader } => compile(shader, emit, output)?,
        Command::Reflect { json: true, shader } => shader.builder()?.emit_resources_json()?.into(),
        Command::Reflect { json: false, shader } => table::resources(&shader.builder()?.resources()?).into(),
        Command::Explain { ir: true, shader, .. } => shader.builder()?.emit_ir()?.into(),
        Command::Explain { device, shader, .. } => {
            let (builder, context) = (shader.builder()?, open_device(device)?);
            context.explain(builder.build(&context)?)?.into()
        }
    })
}

fn main() -> ExitCode {
    let written = execute(Command::parse()).and_then(|bytes| {
        match io::stdout().write_all(&bytes).and_then(|()| io::stdout().flush()) {
            Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
                Err(format!("cannot write the output: {cause}").into())
            }
            _ => Ok(()),
        }
    });
    let Err(error) = written else { return ExitCode::SUCCESS };
    // A compile error starts with its place, as editors expect.
    let has_place =
        error.downcast_ref::<gpcogl::Error>().is_some_and(|error| error.kind() == gpcogl::ErrorKind::Compile);
    eprintln!("{}{error}", if has_place { "" } else { "gpcogl: " });
    ExitCode::FAILURE
}
