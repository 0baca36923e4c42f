//! Launches one of the library's kernels, and links it first if it is new.

use std::cell::{RefCell, RefMut};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::builtin::{Builtin, Hardware, Packing};
use super::source::Source;
use crate::cell::{CellType, Scalar};
use crate::error::{Result, ensure};
use crate::extent::Point;
use crate::gl::buffer::Buffer;
use crate::gl::context::Gl;
use crate::gl::texture::Texture;
use crate::rect::Rect;
use crate::runtime::launcher::{Call, Executable, Launcher, StateBuffer};
use crate::runtime::pool::Pool;
use crate::runtime::transfer::{Region, Transfers};
use crate::settings::Settings;

const WINDOW: CellType = CellType::of(Scalar::Float, 4);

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
    pub(super) packers: RefCell<FxHashMap<Packing, Rc<Executable>>>,
    linked: RefCell<FxHashMap<Source, Rc<Executable>>>,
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
            packers: RefCell::default(),
            linked: RefCell::default(),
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

    fn executable(&self, source: Source) -> Result<Rc<Executable>> {
        if let Some(linked) = self.linked.borrow().get(&source) {
            return Ok(linked.clone());
        }
        let linked = Executable::link(&self.gl, source.shader(&self.gl, self.hardware), None)?;
        self.linked.borrow_mut().insert(source, linked.clone());
        Ok(linked)
    }
}

/// One launch of a built-in kernel.
pub(super) struct Pass<'a> {
    pub(super) builtin: Builtin,
    pub(super) inputs: &'a [&'a Rc<Texture>],
    /// With `None`, a draw goes to the window.
    pub(super) output: Option<&'a Rc<Texture>>,
    /// The cells that are drawn, or that the work groups' tiles cover.
    pub(super) rect: Rect,
    /// The uniform `box`. Its slices are read in step with those of `rect`.
    pub(super) source: Rect,
    pub(super) extra: [u32; 4],
}

impl Pass<'_> {
    pub(super) fn run(self, kernels: &Kernels) -> Result<()> {
        self.run_with(Vec::new(), [0; 3], kernels)
    }

    /// The buffers are bound from 1 on, each with whether the kernel writes it. `more` is the element that each starts
    /// at, and the slices of a second box.
    pub(super) fn run_with(self, buffers: Vec<(Rc<Buffer>, bool)>, more: [u32; 3], kernels: &Kernels) -> Result<()> {
        let Self { builtin, inputs, output, rect, source, extra } = self;
        let scalar = inputs.first().copied().or(output).expect("a pass has a texture").cell.scalar();
        // A kernel may name its second input and not need it. It still must not be the output.
        let textures = || inputs.iter().cycle().take(2).copied().chain(output);
        let as_bits = || textures().map(Texture::as_bits).collect::<Option<Vec<_>>>();
        let has_narrow_cells = textures().any(|texture| texture.cell.narrow().is_some());
        let is_compute = kernels.hardware.variant(builtin).group().is_some();
        let bits = (builtin.needs_bits(has_narrow_cells) && is_compute).then(as_bits).flatten();
        ensure!(bits.is_some() || builtin != Builtin::Duplex, Memory, "the device is out of memory for a view");
        let mut inputs = bits.unwrap_or_else(|| textures().cloned().collect());
        let outputs: Vec<_> = output.and_then(|_| inputs.pop()).into_iter().collect();
        // The view of a texture that is integers already is that texture, with its padding still apart.
        let [input, output_cell] =
            [inputs.first().unwrap_or_else(|| &outputs[0]).cell, outputs.first().map_or(WINDOW, |output| output.cell)]
                .map(|cell| match builtin {
                    Builtin::Duplex => cell.as_bits(),
                    _ if builtin.takes_texels() || builtin == Builtin::Clear => cell.carrier(),
                    _ => cell,
                });
        let volumes =
            [inputs.first(), inputs.get(1), outputs.first()].map(|it| it.is_some_and(|it| it.size.is_volume()));
        let key = Source { builtin, scalar, input, output: output_cell, volumes };
        let executable = kernels.executable(key)?;
        let identity = builtin.operation().map_or(0, |operation| operation.identity(key.identity_scalar(&kernels.gl)));
        let call = Call {
            inputs,
            outputs,
            buffers,
            parameters: [
                [source.x, source.y, source.width, source.height],
                extra,
                [identity; 4],
                [more[0], more[1], 0, 0],
                [rect.z, source.z.wrapping_sub(rect.z), source.size().slices(), more[2]],
            ]
            .concat(),
            rect,
            width: 0,
            height: 0,
            shift: Point::ORIGIN,
            is_for_window: output.is_none(),
        };
        kernels.launcher.launch(&executable, &call).map(drop)
    }
}
