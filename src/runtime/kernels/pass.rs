//! Links and launches the kernels that cover a box.

use std::rc::Rc;

use super::builtin::Builtin;
use super::shelf::Kernels;
use super::source::Source;
use crate::cell::{CellType, Scalar};
use crate::compiler::Number;
use crate::error::{Result, ensure};
use crate::gl::buffer::Buffer;
use crate::gl::texture::Texture;
use crate::rect::Rect;
use crate::runtime::launcher::{Call, Executable};

const WINDOW: CellType = CellType::of(Scalar::Float, 4);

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
        let executable = kernels.passes.get_or_link(key, || link(kernels, key))?;
        let identity = builtin.operation().map_or(0, |operation| operation.identity(key.identity_scalar(&kernels.gl)));
        let parameters = [
            [source.x, source.y, source.width, source.height],
            extra,
            [identity; 4],
            [more[0], more[1], 0, 0],
            [rect.z, source.z.wrapping_sub(rect.z), source.size().slices(), more[2]],
        ];
        let call =
            Call { inputs, outputs, buffers, rect, is_for_window: output.is_none(), ..Call::of(parameters.concat()) };
        kernels.launcher.launch(&executable, &call).map(drop)
    }
}

fn link(kernels: &Kernels, source: Source) -> Result<Rc<Executable>> {
    use Number::Int;
    let Kernels { gl, hardware, .. } = kernels;
    let identity = source.identity_scalar(gl).carrier().into();
    let uniforms = [("box", Int), ("extra", Int), ("identity", identity), ("starts", Int), ("slices", Int)];
    kernels.link(hardware.variant(source.builtin), source.glsl(gl, *hardware), &uniforms)
}
