//! Links the library's kernels for one device, and keeps them.

use std::cell::{RefCell, RefMut};
use std::hash::Hash;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::builtin::{Hardware, Packing};
use super::source::Source;
use crate::compiler::interface::Uniform;
use crate::compiler::{Number, Shader, Variant};
use crate::error::Result;
use crate::gl::buffer::Buffer;
use crate::gl::context::Gl;
use crate::gl::texture::Texture;
use crate::rect::Rect;
use crate::runtime::launcher::{Executable, Launcher, StateBuffer};
use crate::runtime::pool::Pool;
use crate::runtime::transfer::{Region, Transfers};
use crate::settings::Settings;

/// Linked kernels, each by all that decides its text.
pub(crate) struct Shelf<Key, Linked = Executable> {
    kept: RefCell<FxHashMap<Key, Rc<Linked>>>,
    room: usize,
}

impl<Key: Eq + Hash, Linked> Shelf<Key, Linked> {
    pub(crate) fn new() -> Self {
        Self::with_room(usize::MAX)
    }

    /// Beyond this many, all are linked afresh.
    pub(crate) fn with_room(room: usize) -> Self {
        Self { kept: RefCell::default(), room }
    }

    pub(crate) fn get_or_link(&self, key: Key, link: impl FnOnce() -> Result<Rc<Linked>>) -> Result<Rc<Linked>> {
        if let Some(known) = self.kept.borrow().get(&key) {
            return Ok(known.clone());
        }
        if self.kept.borrow().len() == self.room {
            self.kept.borrow_mut().clear();
        }
        link().inspect(|linked| _ = self.kept.borrow_mut().insert(key, linked.clone()))
    }
}

/// The library's kernels on one device, and what they run with. The parts above use those through this too.
pub(crate) struct Kernels {
    pub(crate) gl: Rc<Gl>,
    pub(crate) pool: Rc<Pool>,
    pub(crate) launcher: Launcher,
    transfers: RefCell<Transfers>,
    pub(super) hardware: Hardware,
    /// Whether large copies and clears are left to a kernel.
    pub(super) copies_by_kernel: bool,
    /// Where the work groups of a reduction meet.
    pub(super) tile_totals: RefCell<Option<Rc<Buffer>>>,
    pub(super) packers: Shelf<Packing>,
    pub(super) passes: Shelf<Source>,
}

impl Kernels {
    pub(crate) fn new(gl: &Rc<Gl>, state: Option<Rc<StateBuffer>>, uses_compute: bool, settings: &Settings) -> Self {
        let (pool, is_gpu) = (Rc::new(Pool::new(gl)), gl.caps.info.is_gpu);
        Self {
            gl: gl.clone(),
            launcher: Launcher::new(gl, &pool, state, settings.watchdog),
            pool,
            transfers: RefCell::new(Transfers::new(gl, settings)),
            hardware: Hardware { uses_compute, computes_on_gpu: uses_compute && is_gpu },
            copies_by_kernel: uses_compute && (is_gpu || settings.staging),
            tile_totals: RefCell::default(),
            packers: Shelf::new(),
            passes: Shelf::new(),
        }
    }

    pub(crate) fn transfers(&self) -> RefMut<'_, Transfers> {
        self.transfers.borrow_mut()
    }

    /// Downloads a box of a scratch texture, and gives that back to the pool.
    pub(super) fn download_scratch(&self, scratch: Rc<Texture>, rect: Rect, cells: &mut [u8]) -> Result<()> {
        self.transfers().download(Region::Cells(&scratch, rect), cells)?;
        self.pool.give_back(scratch);
        Ok(())
    }

    /// The rows of a column that a reduction combines first.
    pub(crate) fn run_rows(&self) -> u32 {
        self.hardware.rows_at_once()
    }

    /// Each uniform has four components, and takes the next four parameter words.
    pub(super) fn link(&self, variant: Variant, glsl: String, uniforms: &[(&str, Number)]) -> Result<Rc<Executable>> {
        let uniform = |(&(name, number), offset): (&(&str, Number), _)| Uniform {
            name: name.into(),
            number,
            rows: 4,
            columns: 1,
            count: 1,
            offset,
        };
        let uniforms = uniforms.iter().zip((0..).step_by(4)).map(uniform).collect();
        Executable::link(&self.gl, Shader { uniforms, inputs: 2, ..Shader::new(variant, glsl) }, None)
    }
}
