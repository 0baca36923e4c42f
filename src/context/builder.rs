//! Builds a shader from defines, options, files, strings or SPIR-V.

use std::path::Path;

use super::open::Context;
use crate::compiler::{Input, Job, Options, Resource, Source, TargetEnv, Unit, spirv_tools};
use crate::error::{Result, bail, ensure};
use crate::id::ProgramId;
use crate::os::thread::Task;

/// A shader in the making. It needs no context until [`build`](Self::build), and builds for any number of them.
///
/// Its source is the defines, the preludes, the files and the strings, each in the order given, with `#version` and
/// `#extension` lifted to the top. A method that fails leaves it as it was.
#[derive(Clone, Debug, Default)]
pub struct Builder {
    options: Options,
    preludes: Vec<Source>,
    files: Vec<Source>,
    strings: Vec<Source>,
    binary: Option<Vec<u32>>,
}

impl From<Options> for Builder {
    fn from(options: Options) -> Self {
        Self { options, ..Self::default() }
    }
}

impl Builder {
    /// An empty builder.
    pub fn new() -> Self {
        Self::default()
    }

    /// Defines a macro. `name` may have parameters, and `value` is one line. A later define of the name replaces it.
    pub fn define(&mut self, name: &str, value: &str) -> Result<&mut Self> {
        self.options.define(name, value).map(|()| self)
    }

    /// Adds options, from a string that is split as a shell would.
    pub fn options(&mut self, options: &str) -> Result<&mut Self> {
        self.options = self.options.followed_by(options)?;
        Ok(self)
    }

    /// Adds text that comes before all files and strings.
    pub fn prelude(&mut self, text: impl AsRef<[u8]>) -> Result<&mut Self> {
        self.check_no_binary()?;
        self.preludes.push(Source::new(numbered("prelude", self.preludes.len()), text.as_ref())?);
        Ok(self)
    }

    /// Reads a file now, and adds it. The files that it includes are read at each build.
    pub fn source_file(&mut self, path: impl AsRef<Path>) -> Result<&mut Self> {
        self.check_no_binary()?;
        self.files.push(Source::read(path.as_ref())?);
        Ok(self)
    }

    /// Adds a string of source. Messages call the first one `shader`, the next `shader2`, and so on.
    pub fn source(&mut self, text: impl AsRef<[u8]>) -> Result<&mut Self> {
        self.check_no_binary()?;
        self.strings.push(Source::new(numbered("shader", self.strings.len()), text.as_ref())?);
        Ok(self)
    }

    /// Adds a file that has been read already: SPIR-V if it starts with the magic number, and otherwise source.
    pub fn file_contents(&mut self, path: impl AsRef<Path>, contents: &[u8]) -> Result<&mut Self> {
        if spirv_tools::has_magic_number(contents) {
            return self.binary(contents);
        }
        self.check_no_binary()?;
        self.files.push(Source::of_file(path.as_ref(), contents)?);
        Ok(self)
    }

    /// Sets a SPIR-V module as the whole shader.
    pub fn binary(&mut self, spirv: &[u8]) -> Result<&mut Self> {
        self.check_no_binary()?;
        ensure!(self.sources().is_empty(), Argument, "the builder has source, so it cannot also take a binary");
        self.binary = Some(spirv_tools::words_of(spirv)?);
        Ok(self)
    }

    /// The options so far, defines included.
    pub fn get_options(&self) -> &Options {
        &self.options
    }

    /// The source as one text, before preprocessing.
    pub fn get_source(&self) -> Result<String> {
        ensure!(self.binary.is_none(), Argument, "the builder has a binary, and no source");
        Unit::new(self.sources(), &self.options)?.joined(&self.options)
    }

    /// The shader as SPIR-V that is valid for the target environment.
    pub fn emit_spirv(&self) -> Result<Vec<u32>> {
        self.run(Job::spirv)
    }

    /// The same, disassembled.
    pub fn emit_spirv_text(&self) -> Result<String> {
        self.run(Job::spirv_text)
    }

    /// The shader as a GLSL fragment shader.
    pub fn emit_glsl(&self) -> Result<String> {
        self.run(Job::glsl)
    }

    /// Everything that the shader declares. It may be any valid module, whether or not it can run here.
    pub fn resources(&self) -> Result<Vec<Resource>> {
        self.run(Job::resources)
    }

    /// What the shader computes for one cell, in the compiler's own notation. That is for people, and may change.
    pub fn emit_ir(&self) -> Result<String> {
        self.run(Job::ir)
    }

    /// The resources, as a JSON list of objects.
    pub fn emit_resources_json(&self) -> Result<String> {
        Ok(serde_json::to_string_pretty(&self.resources()?).expect("resources are plain data") + "\n")
    }

    /// Checks that the shader could run on a device with OpenGL 4.5. It needs none.
    pub fn check(&self) -> Result<()> {
        self.run(Job::check)
    }

    /// Compiles the shader for a context.
    pub fn build(&self, context: &Context) -> Result<ProgramId> {
        context.build(self.job()?)
    }

    fn check_no_binary(&self) -> Result<()> {
        ensure!(
            self.binary.is_none(),
            Argument,
            "the builder has a binary, so it cannot take source or another binary"
        );
        Ok(())
    }

    fn sources(&self) -> Vec<Source> {
        [&self.preludes[..], &self.files, &self.strings].concat()
    }

    fn job(&self) -> Result<Job> {
        let input = match (&self.binary, self.sources()) {
            (Some(words), _) => Input::Binary(words.clone()),
            (None, sources) if sources.is_empty() => bail!(Argument, "the builder has no source or binary"),
            (None, sources) => Input::Text(Unit::new(sources, &self.options)?),
        };
        Ok(Job { input, options: self.options.clone() })
    }

    fn run<T: Send + 'static>(&self, method: fn(&Job) -> Result<T>) -> Result<T> {
        let job = self.job()?;
        Task::run(move || method(&job))
    }
}

fn numbered(name: &str, earlier: usize) -> String {
    if earlier == 0 { name.into() } else { format!("{name}{}", earlier + 1) }
}

/// Checks a SPIR-V module against the rules of a target environment.
pub fn validate(spirv: &[u8], target: TargetEnv) -> Result<()> {
    target.rules()?;
    let words = spirv_tools::words_of(spirv)?;
    Task::run(move || spirv_tools::validate(&words, Some(target)))
}
