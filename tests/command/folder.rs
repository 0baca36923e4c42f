//! A scratch folder in which commands run.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Command, Output};
use std::sync::LazyLock;

use tempfile::TempDir;

pub const SHADER: &str = "#version 140
uniform sampler2DRect a;
uniform float gain;
out float result;
void main() { result = gain * texture(a, gl_FragCoord.xy).r; }
";

pub struct Folder(TempDir);

impl Folder {
    /// It starts with [`SHADER`] in `scale.frag`.
    pub fn new() -> Self {
        let folder = Self(TempDir::new().expect("a scratch folder"));
        folder.write("scale.frag", SHADER);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().expect("a folder")).and_then(|()| fs::write(&path, contents)).expect(name);
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).expect(name)
    }

    pub fn open(&self, name: &str) -> File {
        File::open(self.path(name)).expect(name)
    }

    /// The arguments are split as a shell would.
    pub fn tool(&self, program: &str, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.args(shlex::split(arguments).expect("closed quotes")).current_dir(self.0.path());
        command
    }

    pub fn gpcogl(&self, arguments: &str) -> Command {
        let mut command = self.tool(env!("CARGO_BIN_EXE_gpcogl"), arguments);
        command.env("GPCOGL_CACHE", "0").env_remove("GPCOGL_PATH");
        command
    }

    pub fn glslang(&self, arguments: &str) {
        // Its default limits allow one counter binding.
        static DEFAULTS: LazyLock<String> = LazyLock::new(|| Command::new("glslangValidator").arg("-c").succeeds());
        self.write("limits.conf", format!("{}MaxAtomicCounterBindings 8\n", *DEFAULTS));
        self.tool("glslangValidator", arguments).arg("limits.conf").succeeds();
    }
}

pub trait Outcome {
    /// Exits with 0. Returns its standard output.
    fn succeeds(&mut self) -> String;
    /// Exits with `status`, and writes nothing to standard output. Returns its standard error.
    fn fails(&mut self, status: i32) -> String;
}

impl Outcome for Command {
    #[track_caller]
    fn succeeds(&mut self) -> String {
        run(self, 0).0
    }

    #[track_caller]
    fn fails(&mut self, status: i32) -> String {
        let (stdout, stderr) = run(self, status);
        assert_eq!(stdout, "", "{self:?}");
        stderr
    }
}

#[track_caller]
fn run(command: &mut Command, expected: i32) -> (String, String) {
    let Output { status, stdout, stderr } = command.output().unwrap_or_else(|cause| panic!("{command:?}: {cause}"));
    let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    assert_eq!(status.code(), Some(expected), "{command:?}\n{stdout}{stderr}");
    (stdout, stderr)
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}
