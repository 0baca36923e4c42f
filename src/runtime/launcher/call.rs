//! The textures, buffers and parameter words that a shader is launched with.

use std::rc::Rc;

use crate::compiler::Shader;
use crate::compiler::interface::{BOX, FRAME, HEIGHT, INPUT_WORDS, Interface, SLICES, SPACING};
use crate::extent::{Extent, Point};
use crate::gl::buffer::Buffer;
use crate::gl::texture::Texture;
use crate::rect::Rect;

/// A program keeps one, so that its lists are allocated once.
#[derive(Clone)]
pub(crate) struct Call {
    /// By texture unit.
    pub(crate) inputs: Vec<Rc<Texture>>,
    /// The bound outputs, in order.
    pub(crate) outputs: Vec<Rc<Texture>>,
    /// Each with whether the kernel writes it.
    pub(crate) buffers: Vec<(Rc<Buffer>, bool)>,
    pub(crate) parameters: Vec<u32>,
    pub(crate) rect: Rect,
    /// The columns and rows of the destination.
    pub(crate) width: u32,
    pub(crate) height: u32,
    /// The cell that is stored first in the outputs.
    pub(crate) shift: Point,
    pub(crate) is_for_window: bool,
}

impl Call {
    pub(crate) fn new(interface: &Interface) -> Self {
        Self::of(interface.parameters.clone())
    }

    pub(crate) fn of(parameters: Vec<u32>) -> Self {
        let (inputs, outputs, buffers) = Default::default();
        Self {
            inputs,
            outputs,
            buffers,
            parameters,
            rect: Rect::ALL,
            width: 0,
            height: 0,
            shift: Point::ORIGIN,
            is_for_window: false,
        }
    }

    /// Lets go of the textures and buffers.
    pub(crate) fn release(&mut self) {
        self.inputs.clear();
        self.outputs.clear();
        self.buffers.clear();
    }

    /// Whether its parameters have the values that a shader assumed.
    pub(crate) fn bears_out(&self, shader: &Shader) -> bool {
        shader.assumed.iter().all(|&(word, value)| self.parameters[word as usize] == value)
    }

    /// A bit for each texture unit whose array can be gathered.
    pub(crate) fn gatherable(&self) -> u32 {
        (0..)
            .zip(&self.inputs)
            .map(|(unit, input)| u32::from(input.cell.is_gatherable() && input.has_bits()) << unit)
            .sum()
    }

    /// The most components that any output stores.
    pub(crate) fn output_components(&self) -> usize {
        self.outputs.iter().map(|output| output.cell.stored().components()).max().unwrap_or(0)
    }

    /// The box, as it lies in the outputs.
    pub(crate) fn stored_rect(&self) -> Rect {
        self.rect.at(self.rect.origin().relative_to(self.shift))
    }

    /// The size that the outputs need.
    pub(crate) fn stored_extent(&self) -> Extent {
        self.stored_rect().reach()
    }

    pub(crate) fn set_rect(&mut self, rect @ Rect { x, y, width, height, .. }: Rect) {
        self.rect = rect;
        self.parameters[BOX..][..4].copy_from_slice(&[x, y, x + width, y + height]);
        self.parameters[SLICES..][..3].copy_from_slice(&[rect.z, rect.slices().end, self.shift.z]);
    }

    /// Brings our own parameters up to date with the box and the textures.
    pub(crate) fn describe(&mut self, interface: &Interface) {
        self.set_rect(self.rect);
        let lacking_alpha =
            (0..).zip(&self.outputs).map(|(index, output)| u32::from(output.cell.is_padded()) << index).sum();
        self.parameters[FRAME..][..4].copy_from_slice(&[self.shift.x, self.shift.y, 0, lacking_alpha]);
        self.parameters[HEIGHT] = self.height;
        self.parameters[SPACING..][..2].copy_from_slice(&[self.width, self.height].map(reciprocal));
        for ((index, _), texture) in interface.used_inputs().zip(&self.inputs) {
            let (size @ Extent { width, height, .. }, lacks_alpha) =
                (texture.size, texture.cell.carrier().components() < 4);
            let [across, down] = [width, height].map(reciprocal);
            self.parameters[Interface::input_words(index)..][..INPUT_WORDS].copy_from_slice(&[
                width,
                height,
                lacks_alpha.into(),
                size.slices(),
                across,
                down,
            ]);
        }
    }
}

fn reciprocal(side: u32) -> u32 {
    (1.0 / side as f32).to_bits()
}
