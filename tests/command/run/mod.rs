//! `gpcogl run`. Its file formats are tested in `python/tests`, where Pillow and NumPy can judge them.

mod arguments;
mod functions;
mod many_files;
mod mistakes;
mod steps;
mod streams;
mod writing;

use std::process::Command;

use crate::folder::{Folder, Outcome};

/// A .npy file's header, as NumPy pads it.
const HEADER_BYTES: usize = 128;

impl Folder {
    /// Writes `shader.frag`, in GLSL 400.
    fn shader(&self, body: &str) {
        self.write("shader.frag", format!("#version 400\n{body}"));
    }

    /// `shape` is the inside of a Python tuple.
    fn write_floats(&self, name: &str, shape: &str, cells: &[f32]) {
        let fields = format!("{{'descr': '<f4', 'fortran_order': False, 'shape': ({shape}), }}");
        let header = format!("{fields:0$}\n", HEADER_BYTES - 11);
        let start = [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes()].concat();
        self.write(name, start.into_iter().chain(cells.iter().flat_map(|cell| cell.to_le_bytes())).collect::<Vec<_>>());
    }

    fn read_floats(&self, name: &str) -> Vec<f32> {
        let file = self.read(name);
        let start = 10 + usize::from(u16::from_le_bytes([file[8], file[9]]));
        file[start..].as_chunks().0.iter().map(|&bytes| f32::from_ne_bytes(bytes)).collect()
    }

    fn run(&self, words: &str) -> Command {
        self.gpcogl(&format!("run shader.frag {words}"))
    }

    /// The cells of the first output.
    #[track_caller]
    fn result(&self, words: &str) -> Vec<f32> {
        assert_eq!(self.run(&format!("{words} -o result.npy")).succeeds(), "");
        self.read_floats("result.npy")
    }
}
