//! The global variables of a generated shader: adds ours, then names those that are used and drops the rest.

use rspirv::dr::Operand;
use rspirv::spirv::{Decoration, Dim, Op, StorageClass};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::cell::Scalar;
use crate::compiler::interface::{BOX, FRAME, HEIGHT, Interface, Uniform};
use crate::compiler::reflect::{glsl_member_name, glsl_name};
use crate::compiler::resources;
use crate::compiler::spirv::{Id, Module, Number, Type, id_of, ids_of, instruction};

/// The name of the sampler on a texture unit.
pub(crate) fn sampler_name(unit: u32) -> String {
    format!("input{unit}")
}

/// The variables through which one input is read.
#[derive(Clone, Copy)]
pub(crate) struct InputVariables {
    pub(crate) sampler: Id,
    /// The same unit as integers. A shader uses only one of the two.
    pub(crate) bits: Id,
    /// `ivec4`: width, height, and whether the fourth component is missing.
    pub(crate) extent: Id,
    /// `vec2`: 1/width and 1/height.
    pub(crate) reciprocal: Id,
}

pub(crate) struct Globals {
    pub(crate) bounds: Id,
    pub(crate) frame: Id,
    pub(crate) height: Id,
    /// By index in the interface, for those that are used.
    pub(crate) inputs: FxHashMap<usize, InputVariables>,
    /// For each counter variable, the `int` that holds its place in the state buffer.
    pub(crate) counter_places: FxHashMap<Id, Id>,
    /// The first parameter word of each uniform variable.
    pub(crate) offsets: FxHashMap<Id, u32>,
    uniforms: Vec<(Id, Uniform)>,
    names: Vec<(Id, String)>,
}

impl Globals {
    pub(crate) fn declare(module: &mut Module, interface: &Interface) -> Self {
        let (inputs, counter_places, offsets) = Default::default();
        let mut globals = Self {
            bounds: 0,
            frame: 0,
            height: 0,
            inputs,
            counter_places,
            offsets,
            uniforms: Vec::new(),
            names: Vec::new(),
        };
        globals.bounds = globals.uniform(module, "bounds".into(), Number::Int, 4, BOX);
        globals.frame = globals.uniform(module, "frame".into(), Number::Int, 4, FRAME);
        globals.height = globals.uniform(module, "height".into(), Number::Int, 1, HEIGHT);
        for (unit, (index, input)) in (0..).zip(interface.used_inputs()) {
            let (name, words) = (sampler_name(unit), Interface::input_words(index));
            let as_integer = if input.scalar == Scalar::Float { Scalar::Int } else { input.scalar };
            let [sampler, bits] = [input.scalar, as_integer].map(|scalar| {
                let image = module.image_type(scalar, Dim::Dim2D, None);
                let sampled = module.add_global(Op::TypeSampledImage, None, vec![Operand::IdRef(image)]);
                globals.variable(module, &name, StorageClass::UniformConstant, sampled)
            });
            let variables = InputVariables {
                sampler,
                bits,
                extent: globals.uniform(module, format!("{name}_extent"), Number::Int, 4, words),
                reciprocal: globals.uniform(module, format!("{name}_reciprocal"), Number::Float, 2, words + 4),
            };
            globals.inputs.insert(index, variables);
        }
        for (index, counter) in interface.used_counters() {
            let place =
                globals.uniform(module, format!("counter{index}"), Number::Int, 1, interface.counter_word(index));
            globals.counter_places.insert(counter.variable, place);
        }
        for constant in interface.constants.iter().filter(|constant| module.global(constant.variable).is_some()) {
            if globals
                .offsets
                .insert(constant.variable, constant.uniform.offset - constant.offset_in_variable)
                .is_none()
            {
                globals.names.push((constant.variable, glsl_name(constant.variable)));
            }
            globals.uniforms.push((constant.variable, constant.uniform.clone()));
        }
        let mut bound = FxHashSet::default();
        for (binding, buffer) in (1..).zip(interface.used_buffers()).filter(|(_, buffer)| bound.insert(buffer.variable))
        {
            module.decorate(buffer.variable, None, Decoration::Binding, Some(binding));
            globals.names.push((buffer.variable, format!("buffer{binding}")));
        }
        globals
    }

    pub(crate) fn variable(&mut self, module: &mut Module, name: &str, class: StorageClass, ty: Id) -> Id {
        let variable = module.add_variable(class, ty);
        self.names.push((variable, name.into()));
        variable
    }

    /// A buffer of plain words at a storage binding. An array of them, with these lengths, takes the next bindings too.
    pub(crate) fn words(&mut self, module: &mut Module, name: &str, binding: u32, lengths: &[u32]) -> Id {
        let uint = module.number_type(Number::Uint, 1);
        let words = module.add_global(Op::TypeRuntimeArray, None, vec![Operand::IdRef(uint)]);
        let block = module.add_global(Op::TypeStruct, None, vec![Operand::IdRef(words)]);
        module.decorate(words, None, Decoration::ArrayStride, Some(4));
        module.decorate(block, Some(0), Decoration::Offset, Some(0));
        module.decorate(block, None, Decoration::BufferBlock, None);
        let ty = lengths.iter().rev().fold(block, |element, &length| {
            let operands = [element, module.uint(length)].map(Operand::IdRef);
            module.add_global(Op::TypeArray, None, operands.into())
        });
        let variable = self.variable(module, name, StorageClass::Uniform, ty);
        module.decorate(variable, None, Decoration::Binding, Some(binding));
        variable
    }

    /// One of the user's buffers, declared once more as plain words.
    pub(crate) fn view_as_words(&mut self, module: &mut Module, buffer: Id) -> Id {
        let binding = module.decoration(buffer, None, Decoration::Binding).expect("a used buffer is bound");
        let arrays = std::iter::successors(Some(module.pointee(buffer).1), |&ty| {
            module.length(ty).map(|_| module.part_type(ty, 0))
        });
        let lengths: Vec<u32> = arrays.map_while(|ty| module.length(ty)).collect();
        self.words(module, &format!("words{binding}"), binding, &lengths)
    }

    fn uniform(&mut self, module: &mut Module, name: String, number: Number, rows: u32, offset: usize) -> Id {
        let ty = module.number_type(number, rows);
        let variable = self.variable(module, &name, StorageClass::UniformConstant, ty);
        self.offsets.insert(variable, offset as u32);
        self.uniforms.push((variable, Uniform { name, number, rows, columns: 1, count: 1, offset: offset as u32 }));
        variable
    }

    /// Leaves the module with only what its code needs, and returns the uniforms that a call must set.
    /// No lookup in the module is valid after this.
    pub(crate) fn finish(self, module: &mut Module) -> Vec<Uniform> {
        self.make_uniforms_plain(module);
        let mut live = resources::referenced(module);
        live.extend(module.raw.functions[0].all_inst_iter().flat_map(|i| i.result_type.into_iter().chain(i.result_id)));
        for global in module.raw.types_global_values.iter().rev() {
            if global.result_id.is_some_and(|id| live.contains(&id)) {
                live.extend(global.result_type.into_iter().chain(ids_of(&global.operands)));
            }
        }

        module.raw.debug_names.clear();
        for (variable, name) in self.names.iter().filter(|named| live.contains(&named.0)) {
            module.set_name(*variable, None, name);
        }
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
            live.contains(&target)
                && !self.offsets.contains_key(&target)
                && !operands.iter().any(|o| dropped.contains(o))
        };
        module.raw.annotations.retain(|annotation| is_kept(&annotation.operands));
        module.raw.types_global_values.retain(|global| global.result_id.is_some_and(|id| live.contains(&id)));
        module.raw.debug_string_source.clear();
        // From SPIR-V 1.4 on, the entry point would have to list the uniforms and buffers too.
        module.raw.header.iter_mut().for_each(|header| header.set_version(1, 0));
        let is_set = |(variable, uniform): &(Id, Uniform)| live.contains(variable) && uniform.number.bytes() == 4;
        self.uniforms.into_iter().filter(is_set).map(|(_, uniform)| uniform).collect()
    }

    /// Turns uniform blocks into plain structs, and the samplers in the user's structs into unused numbers.
    fn make_uniforms_plain(&self, module: &mut Module) {
        let ours: FxHashSet<Id> = self
            .inputs
            .values()
            .flat_map(|input| [input.sampler, input.bits])
            .map(|sampler| module.pointee(sampler).1)
            .collect();
        let pointers: FxHashSet<Id> = self.offsets.keys().map(|&variable| module.type_of(variable)).collect();
        let blocks: FxHashSet<Id> =
            self.offsets.keys().map(|&v| module.without_arrays(module.pointee(v).1).0).collect();
        for global in &mut module.raw.types_global_values {
            let Some(id) = global.result_id else { continue };
            if global.class.opcode == Op::TypeSampledImage && !ours.contains(&id) {
                *global = instruction(Op::TypeFloat, [Operand::LiteralBit32(32)]);
                global.result_id = Some(id);
            } else if pointers.contains(&id) || self.offsets.contains_key(&id) {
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
