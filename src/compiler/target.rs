//! What the device layer tells the compiler: its abilities, and the shader that it wants.

use serde::Serialize;

use super::reflect::interface::Interface;
use crate::cell::{Edge, Filter, Format, Narrow, Reading, Scalar};
use crate::extent::{ENDLESS, Extent};

/// How shaders reach the context's buffer of counters and fault records.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) enum StateAccess {
    /// As a storage buffer, from OpenGL 4.3 on.
    Storage,
    /// As an image buffer, on OpenGL 4.2.
    Image,
}

#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Target {
    /// The GLSL version to write.
    pub(crate) glsl: u32,
    /// The device's extensions that bring parts of later GLSL versions.
    pub(crate) extensions: Vec<&'static str>,
    pub(crate) state: Option<StateAccess>,
    /// Whether the driver silently ends long loops.
    pub(crate) cuts_loops: bool,
    /// Whether `textureLod` at a cell's centre is faster than `texelFetch`. On llvmpipe it takes half the time, and on
    /// an H100 twice.
    pub(crate) samples_faster: bool,
    /// Whether it builds machine code for a CPU, which takes far longer for some instructions.
    pub(crate) compiles_slowly: bool,
    /// Whether it turns `!(a < b)` into `a >= b`, which differs for a NaN, unless the `bool`s are `precise` too.
    pub(crate) inverts_comparisons: bool,
    /// Whether a float quotient may be a few units off in its last place, as GLSL allows.
    pub(crate) divides_roughly: bool,
    /// Whether the order of two 32-bit operands never shows: not in the bits of a NaN that arithmetic gives, and not in
    /// the sign of the zero that `min` or `max` picks. Even such a device passes on the bits of a double's NaN.
    pub(crate) commutes_exactly: bool,
    /// Whether nothing is merged across the rounding of a `precise` sum.
    pub(crate) seals_sums: bool,
    /// Whether an index past the end of a buffer is harmless.
    pub(crate) has_robust_buffers: bool,
    /// The shared memory of a work group.
    pub(crate) shared_words: u32,
    /// How deeply it can nest branches and loops.
    pub(crate) max_nesting: usize,
}

impl Target {
    pub(crate) fn has_fma(&self) -> bool {
        self.glsl >= 400
    }

    pub(crate) fn has_precise(&self) -> bool {
        self.glsl >= 400 || self.extensions.contains(&"GL_ARB_gpu_shader5")
    }
}

/// The facts about a call that need a shader of their own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
pub(crate) struct Linkage {
    /// By texture unit.
    edges: Nibbles,
    /// A bit for each texture unit that is blended.
    linear: u32,
    /// By texture unit and by output: the number of a format that the shader must convert, or 0.
    read: Nibbles,
    stored: Nibbles,
    /// A bit for each output that is stored.
    outputs: u32,
    /// Whether the destination is a volume.
    pub(crate) is_layered: bool,
    pub(crate) far: Option<Far>,
}

/// The shape of a box that reaches further than any array, which the rest of the compiler takes no cell to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub(crate) enum Far {
    /// It has only a few rows.
    Row,
    Column,
    Block,
}

/// Four bits for each of 32 places, so that every launch can afford to make and compare its linkage.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
struct Nibbles(u128);

const _: () = assert!((Format::ALL[Format::ALL.len() - 1] as usize) < 16, "a format's number fits in four bits");

impl Nibbles {
    fn set(&mut self, place: usize, value: usize) {
        self.0 |= (value as u128) << (4 * place);
    }

    fn get(self, place: usize) -> usize {
        (self.0 >> (4 * place)) as usize & 15
    }

    fn narrow(self, place: usize) -> Option<Narrow> {
        Format::from_repr(self.get(place))?.row().narrow
    }
}

impl Linkage {
    /// The first output alone, no edge modes and no narrow cells. It is a volume if the shader asks for its slice.
    pub(crate) fn usual(interface: &Interface) -> Self {
        let outputs = interface.outputs.first().is_some_and(|output| output.is_written).into();
        let is_layered = interface.resources.iter().any(|resource| resource.name == "gl_Layer" && resource.is_used);
        Self { outputs, is_layered, ..Self::default() }
    }

    /// For a destination of this size.
    pub(crate) fn onto(size: Extent) -> Self {
        let far = size.sides().any(|side| side == ENDLESS).then_some(match size.by_axis() {
            [ENDLESS, 0..8] => Far::Row,
            [0..8, ENDLESS] => Far::Column,
            _ => Far::Block,
        });
        Self { is_layered: size.is_volume(), far, ..Self::default() }
    }

    /// Those of the destination.
    pub(crate) fn axes(&self) -> usize {
        2 + usize::from(self.is_layered)
    }

    pub(crate) fn set_edge(&mut self, unit: u32, edge: Edge) {
        self.edges.set(unit as usize, edge as usize);
    }

    pub(crate) fn set_reading(&mut self, unit: u32, Reading { format, edge, filter }: Reading) {
        self.set_edge(unit, edge);
        self.linear |= u32::from(filter == Filter::Linear) << unit;
        // Every device reads a narrow integer exactly.
        if format.row().narrow.is_some() && format.row().scalar == Scalar::Float {
            self.read.set(unit as usize, format as usize);
        }
    }

    pub(crate) fn edge(&self, unit: u32) -> Edge {
        Edge::ALL[self.edges.get(unit as usize)]
    }

    pub(crate) fn is_linear(&self, unit: u32) -> bool {
        self.linear >> unit & 1 == 1
    }

    pub(crate) fn narrow_input(&self, unit: u32) -> Option<Narrow> {
        self.read.narrow(unit as usize)
    }

    pub(crate) fn narrow_output(&self, index: usize) -> Option<Narrow> {
        self.stored.narrow(index)
    }

    pub(crate) fn bind_output(&mut self, index: usize, format: Format) {
        self.outputs |= 1 << index;
        if format.row().narrow.is_some() {
            self.stored.set(index, format as usize);
        }
    }

    pub(crate) fn bound_outputs(self) -> impl Iterator<Item = usize> {
        (0..32).filter(move |index| self.outputs >> index & 1 == 1)
    }
}

/// What a tuned variant may take for granted about the calls that it serves.
#[derive(Clone, Debug, Default)]
pub(crate) struct Known {
    /// The parameter words that have held still.
    pub(crate) words: Vec<Option<u32>>,
    /// A bit for each texture unit whose array has one component, and can be seen as integers.
    pub(crate) gatherable: u32,
    /// The most components that any output's array has.
    pub(crate) output_components: Option<usize>,
}
