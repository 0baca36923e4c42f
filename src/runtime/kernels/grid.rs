//! Links and launches the kernels that take no box, but count an array's cells or lines. Each is a row of work groups.

use std::rc::Rc;

use super::shelf::Kernels;
use crate::cell::CellType;
use crate::compiler::{Number, Variant};
use crate::error::Result;
use crate::extent::Extent;
use crate::gl::buffer::Buffer;
use crate::gl::context::Barrier;
use crate::gl::texture::Texture;
use crate::rect::Rect;
use crate::runtime::launcher::{Call, Executable};

/// OpenGL promises this many groups along each axis of a launch.
const MAX_GROUPS: u32 = 65535;

/// One launch.
pub(crate) struct Grid {
    pub(crate) groups: u32,
    pub(crate) inputs: Vec<Rc<Texture>>,
    pub(crate) outputs: Vec<Rc<Texture>>,
    /// They are bound from 1 on. Each comes with whether the kernel writes it.
    pub(crate) buffers: Vec<(Rc<Buffer>, bool)>,
    /// That of the arrays.
    pub(crate) size: Extent,
    pub(crate) given: [u32; 4],
}

/// Declares an input and an output for each of these cell types, and how they take a cell.
pub(crate) fn ports(cells: &[CellType], is_volume: bool) -> String {
    let (shape, coordinates) = if is_volume { ("2DArray", "xyz") } else { ("2D", "xy") };
    let pairs = cells.iter().map(|cell| cell.scalar().carrier().prefix()).enumerate().flat_map(|(unit, prefix)| {
        [
            format!("uniform {prefix}sampler{shape} input{unit};\n"),
            format!("layout(binding = {unit}) writeonly uniform {prefix}image{shape} output{unit};\n"),
        ]
    });
    pairs.chain([format!("#define AT(cell) (cell).{coordinates}\n")]).collect()
}

/// The factor and the shift with which `quotient` divides by this.
fn reciprocal(divisor: u32) -> [u32; 2] {
    let shift = divisor.next_power_of_two().ilog2();
    [(1u64 << (31 + shift)).div_ceil(divisor.into()) as u32, shift]
}

impl Kernels {
    /// `head` has the kernel's extensions, defines and ports.
    pub(crate) fn link_grid(&self, invocations: u32, head: &str, body: &str) -> Result<Rc<Executable>> {
        let (version, common) = (self.gl.caps.glsl, include_str!("glsl/grid.glsl"));
        let glsl = format!("#version {version}\n{head}layout(local_size_x = {invocations}) in;\n{common}{body}");
        let uniforms = ["size", "reciprocals", "given"].map(|name| (name, Number::Uint));
        self.link(Variant::compute([invocations, 1], [1, 1]), glsl, &uniforms)
    }

    pub(crate) fn launch_grid(&self, kernel: &Executable, grid: Grid) -> Result<()> {
        let Grid { groups, inputs, outputs, buffers, size, given } = grid;
        // Taken as an input first, a texture would hide its earlier readers from the barrier for its stores.
        if outputs.iter().any(|output| inputs.iter().any(|input| Rc::ptr_eq(input, output))) {
            self.gl.barrier(Barrier::Textures);
        }
        let (rows, [width, height, depth]) = (groups.div_ceil(MAX_GROUPS), size.three_sides());
        let reciprocals = bytemuck::cast([width, height].map(reciprocal));
        let parameters = [[width, height, depth, size.cells() as u32], reciprocals, given].concat();
        let rect = Rect::sized(Extent::new(groups.div_ceil(rows) * kernel.shader.variant.tile().0, rows));
        self.launcher.launch(kernel, &Call { inputs, outputs, buffers, rect, ..Call::of(parameters) }).map(drop)
    }
}
