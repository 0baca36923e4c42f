//! A shader's files and options, as every subcommand takes them.

use std::io::Read;
use std::path::{Path, PathBuf};

use clap::Args;
use gpcogl::{Builder, Options};

use crate::Result;
use crate::files::{self, cannot_read, is_dash};

/// More than the library takes, so that it gets to refuse a larger file itself.
const MAX_READ_BYTES: u64 = 16 << 20;

#[derive(Args)]
pub(crate) struct Shader {
    /// GLSL files, which are joined in order, or one SPIR-V module. - is standard input
    #[arg(required = true, value_name = "FILE")]
    pub(crate) files: Vec<PathBuf>,
    #[command(flatten)]
    pub(crate) options: Options,
}

impl Shader {
    pub(crate) fn builder(self) -> Result<Builder> {
        let mut builder = Builder::from(self.options);
        for path in &self.files {
            let mut contents = Vec::new();
            files::open(path)
                .and_then(|file| file.take(MAX_READ_BYTES).read_to_end(&mut contents))
                .map_err(|cause| cannot_read(path, cause))?;
            builder.file_contents(if is_dash(path) { Path::new("<stdin>") } else { path }, &contents)?;
        }
        Ok(builder)
    }
}
