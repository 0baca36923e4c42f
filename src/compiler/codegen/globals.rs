//! The global variables of a generated shader: adds ours, and drops those that are not used.

use rspirv::dr::Operand;
use rspirv::spirv::{Decoration, Dim, ImageFormat, Op, StorageClass};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::cell::Scalar;
use crate::compiler::interface::{Interface, Uniform, glsl_name};
use crate::compiler::ir::{Code, Emit, Parameter};
use crate::compiler::reflect::{glsl_member_name, resources};
use crate::compiler::spirv::{Id, Module, Number, Type, id_of, ids_of, instruction};

/// The name of the sampler on a texture unit.
pub(crate) fn sampler_name(unit: u32) -> String {
    format!("input{unit}")
}

/// The name of the bound output with this index: an image, or a colour attachment.
pub(crate) fn output_name(index: u32) -> String {
    format!("output{index}")
}

/// The variables of one texture unit. A shader uses only one of the two.
pub(super) struct Samplers {
    pub(super) own: Id,
    pub(super) bits: Id,
}

#[derive(Default)]
pub(super) struct Globals {
    /// By index in the interface, for the inputs that are used.
    pub(super) samplers: FxHashMap<usize, Samplers>,
    /// The variable that holds each parameter, and which of its components it is.
    parameters: FxHashMap<Parameter, (Id, usize)>,
    outputs: FxHashMap<u32, Id>,
    uniforms: Vec<(Id, Uniform)>,
}

impl Globals {
    pub(super) fn declare(module: &mut Module, interface: &Interface) -> Self {
        use Parameter::*;
        let mut globals = Self::default();
        let mut uniform = |module: &mut Module, name: String, number: Number, parameters: &[Parameter]| {
            let (rows, offset) = (parameters.len() as u32, interface.word_of(parameters[0]) as u32);
            let ty = module.number_type(number, rows);
            let variable = module.add_named_variable(&name, StorageClass::UniformConstant, ty);
            globals
                .parameters
                .extend(parameters.iter().enumerate().map(|(place, &parameter)| (parameter, (variable, place))));
            globals.uniforms.push((variable, Uniform { name, number, rows, columns: 1, count: 1, offset }));
        };
        uniform(module, "bounds".into(), Number::Int, &[BoxStart(0), BoxStart(1), BoxEnd(0), BoxEnd(1)]);
        uniform(module, "frame".into(), Number::Int, &[Shift(0), Shift(1), Zero, PaddedOutputs]);
        uniform(module, "height".into(), Number::Int, &[Height]);
        uniform(module, "spacing".into(), Number::Float, &[Spacing(0), Spacing(1)]);
        uniform(module, "turns".into(), Number::Int, &[Turns]);
        uniform(module, "margins".into(), Number::Int, &[0, 1, 2, 3].map(|it| Margin { axis: it / 2, side: it % 2 }));
        uniform(module, "slices".into(), Number::Int, &[BoxStart(2), BoxEnd(2), Shift(2)]);
        for (unit, (input, declared)) in (0..).zip(interface.used_inputs()) {
            let (name, [width, height]) = (sampler_name(unit), [0, 1].map(|axis| Size { input, axis }));
            let extent = [width, height, LacksAlpha(input), Size { input, axis: 2 }];
            uniform(module, format!("{name}_extent"), Number::Int, &extent[..=declared.axes()]);
            uniform(
                module,
                format!("{name}_reciprocal"),
                Number::Float,
                &[0, 1].map(|axis| Reciprocal { input, axis }),
            );
            let scalar = declared.scalar.carrier();
            let [own, bits] = [scalar, if scalar == Scalar::Float { Scalar::Int } else { scalar }].map(|scalar| {
                let image = module.image_type(scalar, (Dim::Dim2D, declared.is_volume), None);
                let sampled = module.add_global(Op::TypeSampledImage, None, vec![Operand::IdRef(image)]);
                module.add_named_variable(&name, StorageClass::UniformConstant, sampled)
            });
            globals.samplers.insert(input, Samplers { own, bits });
        }
        for (index, _) in interface.used_counters() {
            uniform(module, format!("counter{index}"), Number::Int, &[Counter(index)]);
        }
        for constant in interface.constants.iter().filter(|constant| module.global(constant.variable).is_some()) {
            globals.uniforms.push((constant.variable, constant.uniform.clone()));
        }
        for (variable, _) in interface.constant_variables().collect::<FxHashMap<_, _>>() {
            module.set_name(variable, None, &glsl_name(variable));
        }
        for variable in interface.used_buffers().map(|buffer| buffer.variable).collect::<FxHashSet<_>>() {
            let binding = interface.storage_binding(variable);
            module.decorate(variable, None, Decoration::Binding, Some(binding));
            module.set_name(variable, None, &format!("buffer{binding}"));
        }
        globals
    }

    pub(super) fn load(&self, code: &mut Code<'_>, parameter: Parameter) -> Id {
        let (variable, place) = self.parameters[&parameter];
        let whole = code.load(variable);
        code.parts(whole)[place]
    }

    /// The image that a compute shader stores an output to.
    pub(super) fn output_image(&mut self, module: &mut Module, output: u32, scalar: Scalar, is_volume: bool) -> Id {
        *self.outputs.entry(output).or_insert_with(|| {
            let ty = module.image_type(scalar, (Dim::Dim2D, is_volume), Some(ImageFormat::Unknown));
            let image = module.add_named_variable(&output_name(output), StorageClass::UniformConstant, ty);
            module.decorate(image, None, Decoration::Binding, Some(output));
            module.decorate(image, None, Decoration::NonReadable, None);
            image
        })
    }

    /// The variable that a fragment shader writes an output to.
    pub(super) fn attachment(&mut self, module: &mut Module, output: u32, ty: Id) -> Id {
        *self.outputs.entry(output).or_insert_with(|| {
            let variable = module.add_named_variable(&output_name(output), StorageClass::Output, ty);
            module.decorate(variable, None, Decoration::Location, Some(output));
            variable
        })
    }

    /// Leaves the module with only what its code needs, and returns the uniforms that a call must set.
    /// No lookup in the module is valid after this.
    pub(super) fn finish(self, module: &mut Module) -> Vec<Uniform> {
        let variables: FxHashSet<Id> = self.uniforms.iter().map(|(variable, _)| *variable).collect();
        self.make_uniforms_plain(module, &variables);
        let mut live = resources::referenced(module);
        live.extend(module.raw.functions[0].all_inst_iter().flat_map(|i| i.result_type.into_iter().chain(i.result_id)));
        for global in module.raw.types_global_values.iter().rev() {
            if global.result_id.is_some_and(|id| live.contains(&id)) {
                live.extend(global.result_type.into_iter().chain(ids_of(&global.operands)));
            }
        }

        module.raw.debug_names.retain(|name| live.contains(&id_of(&name.operands[0])));
        for ty in module.raw.types_global_values.iter().filter_map(|i| i.result_id).collect::<Vec<_>>() {
            if let (true, Type::Struct(members)) = (live.contains(&ty), module.describe(ty)) {
                (0..members.len() as u32).for_each(|index| module.set_name(ty, Some(index), &glsl_member_name(index)));
            }
        }
        let is_stage_variable = |id: &Id| matches!(module.pointee(*id).0, StorageClass::Input | StorageClass::Output);
        let stage: Vec<Id> =
            module.global_variables().filter(|id| live.contains(id)).filter(is_stage_variable).collect();
        module.raw.entry_points[0].operands.splice(3.., stage.into_iter().map(Operand::IdRef));

        // Locations and sets were for the user's own target, and precision is always high.
        let is_kept = |operands: &[Operand]| {
            let target = id_of(&operands[0]);
            let dropped = [Decoration::RelaxedPrecision, Decoration::DescriptorSet].map(Operand::Decoration);
            live.contains(&target) && !variables.contains(&target) && !operands.iter().any(|o| dropped.contains(o))
        };
        module.raw.annotations.retain(|annotation| is_kept(&annotation.operands));
        module.raw.types_global_values.retain(|global| global.result_id.is_some_and(|id| live.contains(&id)));
        module.raw.debug_string_source.clear();
        // From SPIR-V 1.4 on, the entry point would have to list the uniforms and buffers too.
        module.raw.header.iter_mut().for_each(|header| header.set_version(1, 0));
        let is_set = |(variable, uniform): &(Id, Uniform)| live.contains(variable) && uniform.can_be_set();
        self.uniforms.into_iter().filter(is_set).map(|(_, uniform)| uniform).collect()
    }

    /// Turns uniform blocks into plain structs, and the samplers in the user's structs into unused numbers.
    fn make_uniforms_plain(&self, module: &mut Module, variables: &FxHashSet<Id>) {
        let ours: FxHashSet<Id> = self
            .samplers
            .values()
            .flat_map(|input| [input.own, input.bits])
            .map(|sampler| module.pointee(sampler).1)
            .collect();
        let pointers: FxHashSet<Id> = variables.iter().map(|&variable| module.type_of(variable)).collect();
        let blocks: FxHashSet<Id> = variables.iter().map(|&v| module.without_arrays(module.pointee(v).1).0).collect();
        for global in &mut module.raw.types_global_values {
            let Some(id) = global.result_id else { continue };
            if global.class.opcode == Op::TypeSampledImage && !ours.contains(&id) {
                *global = instruction(Op::TypeFloat, [Operand::LiteralBit32(32)]);
                global.result_id = Some(id);
            } else if pointers.contains(&id) || variables.contains(&id) {
                global.operands[0] = StorageClass::UniformConstant.into();
            }
        }
        let block = Operand::Decoration(Decoration::Block);
        module
            .raw
            .annotations
            .retain(|a| !(blocks.contains(&id_of(&a.operands[0])) && a.operands.get(1) == Some(&block)));
    }
}
