//! What a kernel takes and gives, and where each value stands among a call's parameters.
//!
//! A call's *parameters* are one array of words: our own values (the box, each input's size, each counter's place)
//! and then the user's constants. Every uniform of a generated shader is a stretch of that array.

use serde::{Deserialize, Serialize};

use super::resources::{Resource, ResourceKind};
use crate::cell::{CellType, Scalar};
use crate::compiler::ir::{Body, Code, Emit, Parameter};
use crate::compiler::spirv::{Id, Number};

/// Four words: the box's first column and row, and the column and row after its last.
pub(crate) const BOX: usize = 0;
/// Four words: the cell that is stored at 0, 0 of the outputs; a zero that no compiler can see through; and a bit for
/// each bound output whose fourth component must be stored as 1.
pub(crate) const FRAME: usize = 4;
/// The rows of the destination, for a kernel that counts them from the other end.
pub(crate) const HEIGHT: usize = 8;
/// The turns that a fused launch makes.
pub(crate) const TURNS: usize = 9;
/// Four words: the low and high margins of its tiles, across and then down.
pub(crate) const MARGINS: usize = 10;
/// Three words: the box's first slice, the one after its last, and the one that is stored first in the outputs.
pub(crate) const SLICES: usize = 14;
/// Two words: one over the destination's width, and over its height.
pub(crate) const SPACING: usize = 17;
/// The words before this one change from call to call, so no variant may assume their values.
pub(crate) const FIRST_STEADY: usize = SPACING;
const FIRST_INPUT: usize = 19;
/// Each input has its width, its height, whether it lacks a fourth component, its slices, 1/width and 1/height.
pub(crate) const INPUT_WORDS: usize = 6;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Interface {
    pub(crate) inputs: Vec<Input>,
    /// In order of location, so that dst takes the first.
    pub(crate) outputs: Vec<Output>,
    pub(crate) constants: Vec<Constant>,
    pub(crate) buffers: Vec<Binding>,
    pub(crate) counters: Vec<Binding>,
    /// Every declaration, as reflection reports it.
    pub(crate) resources: Vec<Resource>,
    /// The parameters before any call, with each constant's initialiser in place.
    pub(crate) parameters: Vec<u32>,
}

/// How `gl_FragCoord` counts.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Position {
    /// From the last row, as `origin_upper_left` asks.
    pub(crate) flips_rows: bool,
    pub(crate) has_integer_centers: bool,
}

/// One sampler. An array of samplers, or a struct of them, has one `Input` for each.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Input {
    pub(crate) name: String,
    pub(crate) scalar: Scalar,
    pub(crate) is_volume: bool,
    pub(crate) variable: Id,
    /// The index at each level from the variable down to this sampler.
    pub(crate) path: Vec<u32>,
    /// Its texture unit, if the kernel reads it.
    pub(crate) unit: Option<u32>,
}

impl Input {
    pub(crate) fn axes(&self) -> usize {
        2 + usize::from(self.is_volume)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Output {
    pub(crate) name: String,
    pub(crate) cell: CellType,
    pub(crate) variable: Id,
    /// Its index, if the variable is an array.
    pub(crate) element: Option<u32>,
    pub(crate) is_written: bool,
}

impl Output {
    /// Writes the code that gets its components, after that of the kernel.
    pub(in crate::compiler) fn components(&self, code: &mut Code<'_>, body: &Body) -> Vec<Id> {
        let whole = code.get(body.outputs[&self.variable]);
        let value = self.element.map_or(whole, |element| code.extract(whole, element));
        code.parts(value)
    }
}

/// A scalar, vector or matrix that the user can set, or an array of them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Constant {
    pub(crate) name: String,
    pub(crate) variable: Id,
    /// The words of the variable that come before it.
    pub(crate) offset_in_variable: u32,
    /// The index at each level from the variable down to it.
    pub(crate) path: Vec<u32>,
    /// If it must be set: the first of the constants of which [any one will do](super::required).
    pub(crate) requirement: Option<usize>,
    pub(crate) is_array: bool,
    pub(crate) uniform: Uniform,
}

impl Constant {
    /// The same part of another variable, or of the element of it that `index` names.
    pub(in crate::compiler) fn moved(&self, variable: Id, index: &str) -> Self {
        let name = self.uniform.name.replacen(&glsl_name(self.variable), &(glsl_name(variable) + index), 1);
        Self { variable, uniform: Uniform { name, ..self.uniform }, ..self.clone() }
    }
}

/// The name that a variable has in generated GLSL. The user's own name could be a keyword there.
pub(crate) fn glsl_name(variable: Id) -> String {
    format!("uniform{variable}")
}

/// A uniform of the generated GLSL.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Uniform {
    pub(crate) name: String,
    pub(crate) number: Number,
    pub(crate) rows: u32,
    pub(crate) columns: u32,
    pub(crate) count: u32,
    /// Its first word among the parameters.
    pub(crate) offset: u32,
}

impl Uniform {
    pub(crate) fn words(&self) -> std::ops::Range<usize> {
        self.offset as usize..(self.offset + self.column_words() * self.columns * self.count) as usize
    }

    /// The words of a scalar, a vector or a matrix's column.
    pub(crate) fn column_words(&self) -> u32 {
        self.rows * self.number.words()
    }

    /// Any other keeps its initialiser.
    pub(crate) fn can_be_set(&self) -> bool {
        self.number.bytes() == 4 * self.number.words()
    }
}

/// A buffer or a counter.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Binding {
    pub(crate) name: String,
    /// All that the shader calls it or its members.
    pub(crate) names: Vec<String>,
    pub(crate) variable: Id,
    pub(crate) binding: u32,
    /// The size of its fixed members.
    pub(crate) bytes: u32,
    pub(crate) is_used: bool,
    pub(crate) is_written: bool,
}

impl Interface {
    /// The first parameter word of an input.
    pub(crate) fn input_words(index: usize) -> usize {
        FIRST_INPUT + INPUT_WORDS * index
    }

    /// The parameter word that holds a counter's place in the state buffer.
    pub(crate) fn counter_word(&self, index: usize) -> usize {
        Self::input_words(self.inputs.len()) + index
    }

    /// The first parameter word of the user's constants.
    pub(crate) fn first_constant(&self) -> usize {
        self.counter_word(self.counters.len())
    }

    pub(in crate::compiler) fn word_of(&self, parameter: Parameter) -> usize {
        match parameter {
            Parameter::BoxStart(2) => SLICES,
            Parameter::BoxEnd(2) => SLICES + 1,
            Parameter::Shift(2) => SLICES + 2,
            Parameter::Size { input, axis: 2 } => Self::input_words(input) + 3,
            Parameter::BoxStart(axis) => BOX + axis,
            Parameter::BoxEnd(axis) => BOX + 2 + axis,
            Parameter::Shift(axis) => FRAME + axis,
            Parameter::Zero => FRAME + 2,
            Parameter::PaddedOutputs => FRAME + 3,
            Parameter::Height => HEIGHT,
            Parameter::Spacing(axis) => SPACING + axis,
            Parameter::Turns => TURNS,
            Parameter::Margin { axis, side } => MARGINS + 2 * axis + side,
            Parameter::Size { input, axis } => Self::input_words(input) + axis,
            Parameter::LacksAlpha(input) => Self::input_words(input) + 2,
            Parameter::Reciprocal { input, axis } => Self::input_words(input) + 4 + axis,
            Parameter::Counter(index) => self.counter_word(index),
        }
    }

    /// Each variable that holds constants, with its first parameter word. One with several may come several times.
    pub(in crate::compiler) fn constant_variables(&self) -> impl Iterator<Item = (Id, u32)> {
        self.constants.iter().map(|constant| (constant.variable, constant.uniform.offset - constant.offset_in_variable))
    }

    /// The storage binding that a used buffer's variable starts at.
    pub(in crate::compiler) fn storage_binding(&self, variable: Id) -> u32 {
        1 + self.used_buffers().position(|buffer| buffer.variable == variable).expect("the buffer is used") as u32
    }

    /// The inputs that the kernel reads, with their indices, in order of texture unit.
    pub(crate) fn used_inputs(&self) -> impl Iterator<Item = (usize, &Input)> {
        self.inputs.iter().enumerate().filter(|(_, input)| input.unit.is_some())
    }

    pub(crate) fn reads_a_volume(&self) -> bool {
        self.used_inputs().any(|(_, input)| input.is_volume)
    }

    /// The buffers that the kernel uses. The first is at storage binding 1, after the state buffer.
    pub(crate) fn used_buffers(&self) -> impl Iterator<Item = &Binding> {
        self.buffers.iter().filter(|buffer| buffer.is_used)
    }

    pub(crate) fn used_counters(&self) -> impl Iterator<Item = (usize, &Binding)> {
        self.counters.iter().enumerate().filter(|(_, counter)| counter.is_used)
    }

    /// The varyings that the kernel uses. One that can run has at most one.
    pub(crate) fn varyings(&self) -> impl Iterator<Item = &Resource> {
        self.resources.iter().filter(|resource| resource.kind == ResourceKind::StageInput && resource.is_used)
    }

    /// Whether running a cell twice differs from running it once.
    pub(crate) fn has_side_effects(&self) -> bool {
        self.buffers.iter().chain(&self.counters).any(|binding| binding.is_written)
    }
}
