//! The interface of two kernels that run as one.

use super::declared::glsl_name;
use super::interface::Interface;
use crate::compiler::spirv::Id;

/// The inputs and constants of `first` and then those of `second`. The outputs of `second` lead, so that dst takes its
/// first. Its input `fed` gets no texture unit. `renamed` gives the joined module's id for each of its variables.
/// Neither may have buffers or counters.
pub(crate) fn joined(
    first: &Interface,
    second: &Interface,
    fed: usize,
    mut renamed: impl FnMut(Id) -> Id,
) -> Interface {
    let (mut first, mut second) = (first.clone(), second.clone());
    second.inputs[fed].unit = None;
    second.inputs.iter_mut().for_each(|input| input.variable = renamed(input.variable));
    second.outputs.iter_mut().for_each(|output| output.variable = renamed(output.variable));
    for constant in &mut second.constants {
        let old = constant.variable;
        constant.variable = renamed(old);
        constant.uniform.name = constant.uniform.name.replacen(&glsl_name(old), &glsl_name(constant.variable), 1);
        constant.requirement = constant.requirement.map(|index| index + first.constants.len());
    }

    let mut whole = Interface { inputs: [&first.inputs[..], &second.inputs].concat(), ..Interface::default() };
    (0..).zip(whole.inputs.iter_mut().filter_map(|input| input.unit.as_mut())).for_each(|(next, unit)| *unit = next);
    whole.outputs = [&second.outputs[..], &first.outputs].concat();
    whole.parameters = vec![0; whole.first_constant()];
    for part in [&mut first, &mut second] {
        let (old, new) = (part.first_constant(), whole.parameters.len());
        part.constants.iter_mut().for_each(|constant| constant.uniform.offset += (new - old) as u32);
        whole.parameters.extend(&part.parameters[old..]);
        whole.constants.append(&mut part.constants);
        whole.resources.append(&mut part.resources);
    }
    whole
}
