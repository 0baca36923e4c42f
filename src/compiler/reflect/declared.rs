//! Builds a kernel's [`Interface`] from what its module declares.

use rspirv::spirv::{Decoration, Dim};

use super::interface::{Binding, Constant, Input, Interface, Output, Uniform, glsl_name};
use super::resources::{self, Resource, ResourceKind};
use crate::cell::{CellType, Scalar};
use crate::compiler::limits::{BINDINGS, INPUTS_AND_OUTPUTS, PARAMETER_WORDS};
use crate::compiler::spirv::{Id, Module, Number, Type};
use crate::error::{Result, ensure, error};

pub(crate) fn glsl_member_name(index: u32) -> String {
    format!("member{index}")
}

/// What the module declares. `resources` is its listing from before any pass changed it.
pub(crate) fn declared(module: &Module, resources: &[(Id, Resource)]) -> Result<Interface> {
    let mut reflector = Reflector { module, interface: Interface::default(), words: Vec::new() };
    let mut resources: Vec<_> = resources.iter().collect();
    resources.sort_by_key(|(_, resource)| (resource.kind == ResourceKind::StageOutput, resource.location as u32));
    for (variable, resource) in resources {
        reflector.resource(*variable, resource)?;
    }
    let Reflector { mut interface, words, .. } = reflector;
    ensure!(
        interface.inputs.len().max(interface.counters.len()) <= BINDINGS as usize,
        Limit,
        "the shader declares more than {BINDINGS} samplers or counters"
    );
    let first_constant = interface.first_constant();
    interface.constants.iter_mut().for_each(|constant| constant.uniform.offset += first_constant as u32);
    interface.parameters = [vec![0; first_constant], words].concat();
    Ok(interface)
}

struct Reflector<'m> {
    module: &'m Module,
    interface: Interface,
    /// The initial values of the constants so far.
    words: Vec<u32>,
}

/// A uniform variable, or a part of one.
struct Part {
    variable: Id,
    ty: Id,
    name: String,
    glsl_name: String,
    path: Vec<u32>,
}

impl Reflector<'_> {
    fn resource(&mut self, variable: Id, resource: &Resource) -> Result<()> {
        use ResourceKind::*;
        let (_, ty) = self.module.pointee(variable);
        match resource.kind {
            StageOutput => self.output(variable, ty, resource),
            SampledImage | PlainUniform => self.uniform(variable, ty, resource.name.clone()),
            // The members of a block are constants like any other, by the names that the shader's code uses.
            UniformBuffer | PushConstantBuffer => {
                // SPIRV-Cross gives a block with no instance name one like `_12`.
                let is_made_up =
                    |name: &&str| name.strip_prefix('_').is_some_and(|number| number.parse::<u32>().is_ok());
                self.uniform(
                    variable,
                    ty,
                    self.module.name(variable, None).filter(|name| !is_made_up(name)).unwrap_or_default().into(),
                )
            }
            StorageBuffer | AtomicCounter => self.binding(variable, resource),
            _ => Ok(()),
        }
    }

    fn output(&mut self, variable: Id, ty: Id, Resource { name, type_name, count, .. }: &Resource) -> Result<()> {
        let length = self.module.length(ty).filter(|_| self.module.shape(ty).is_none());
        let shape = self.module.shape(if length.is_some() { self.module.part_type(ty, 0) } else { ty });
        let cell = shape
            .filter(|shape| shape.2 == 1)
            .and_then(|(number, rows, _)| Some(CellType::of(number.scalar()?, rows as u8)));
        let cell =
            cell.ok_or_else(|| error!(Unsupported, "the output '{name}' is {type_name}, which is no cell type"))?;
        ensure!(
            self.interface.outputs.len() + *count as usize <= INPUTS_AND_OUTPUTS,
            Limit,
            "the shader declares more than {INPUTS_AND_OUTPUTS} outputs"
        );
        self.interface.outputs.extend((0..*count as u32).map(|index| Output {
            name: if length.is_some() { format!("{name}[{index}]") } else { name.clone() },
            cell,
            variable,
            element: length.map(|_| index),
            is_written: false,
        }));
        Ok(())
    }

    fn binding(&mut self, variable: Id, resource: &Resource) -> Result<()> {
        let counter_block = resources::counter_block(resource);
        let (first, name) = (counter_block.unwrap_or(resource.binding.max(0) as u32), resource.name.clone());
        let module = self.module;
        let (block, _) = module.without_arrays(module.pointee(variable).1);
        let members = (0..).map_while(|index| module.name(block, Some(index)));
        let names = [Some(&*name), module.name(variable, None), module.name(block, None)].into_iter().flatten();
        let names = names.chain(members).map(String::from).collect();
        let (list, bindings, bytes) = if resource.kind == ResourceKind::AtomicCounter {
            let offset = self.module.decoration(variable, None, Decoration::Offset).unwrap_or(0);
            (&mut self.interface.counters, 1, offset.saturating_add((resource.count as u32).saturating_mul(4)))
        } else if counter_block.is_some() {
            (&mut self.interface.counters, 1, resource.size as u32)
        } else {
            (&mut self.interface.buffers, resource.count as u32, resource.size as u32)
        };
        ensure!(
            first.saturating_add(bindings) <= BINDINGS,
            Limit,
            "'{name}' has binding {first}, but a binding is below {BINDINGS}"
        );
        let template = Binding { name, names, variable, binding: first, bytes, is_used: false, is_written: false };
        list.extend((first..first + bindings).map(|binding| Binding { binding, ..template.clone() }));
        Ok(())
    }

    fn uniform(&mut self, variable: Id, ty: Id, name: String) -> Result<()> {
        let (start, count) = (self.words.len(), self.module.word_count(ty) as usize);
        ensure!(
            start + count <= PARAMETER_WORDS,
            Limit,
            "the constants and inputs have more than {PARAMETER_WORDS} components"
        );
        self.part(Part { variable, ty, name, glsl_name: glsl_name(variable), path: Vec::new() }, start as u32);
        if let Some(initializer) = self.module.initializer(variable) {
            self.push_words(initializer);
        }
        self.words.resize(start + count, 0);
        Ok(())
    }

    fn push_words(&mut self, constant: Id) {
        match self.module.constant_parts(constant) {
            Some(parts) => parts.into_iter().for_each(|part| self.push_words(part)),
            None if let Some(words) = self.module.double_words(constant) => self.words.extend(words),
            None => {
                let count = self.module.word_count(self.module.type_of(constant)) as usize;
                self.words.extend(std::iter::repeat_n(self.module.constant_bits(constant).unwrap_or(0), count));
            }
        }
    }

    fn part(&mut self, part: Part, offset: u32) {
        let (module, Part { variable, ty, name, glsl_name, path }) = (self.module, part);
        let description = module.describe(ty);
        let (element, count) = match description {
            Type::Array { element, length } => (element, Some(length.unwrap_or(0))),
            _ => (ty, None),
        };
        if let Some((number, rows, columns)) = module.shape(element) {
            let uniform = Uniform { name: glsl_name, number, rows, columns, count: count.unwrap_or(1), offset };
            let (is_array, offset_in_variable) = (count.is_some(), offset - self.words.len() as u32);
            return self.interface.constants.push(Constant {
                name,
                variable,
                offset_in_variable,
                path,
                requirement: None,
                is_array,
                uniform,
            });
        }
        let words = module.sampler_of_doubles(ty);
        let parts = match words.map_or(description, |sampler| module.describe(sampler)) {
            Type::Struct(members) => members.len() as u32,
            Type::SampledImage(image) => {
                let scalar = plain_image(module, image).and_then(Number::scalar).filter(|&it| it == it.carrier());
                let scalar = scalar.map(|own| words.map_or(own, |_| Scalar::Double));
                let path = path.into_iter().chain(words.map(|_| 0)).collect();
                return self.interface.inputs.extend(scalar.map(|scalar| Input {
                    name,
                    scalar,
                    is_volume: matches!(module.describe(image), Type::Image { dim: Dim::Dim3D, .. }),
                    variable,
                    path,
                    unit: None,
                }));
            }
            _ => count.unwrap_or(0),
        };
        let mut offset = offset;
        for index in 0..parts {
            let (name, glsl_name) = if count.is_some() {
                (format!("{name}[{index}]"), format!("{glsl_name}[{index}]"))
            } else {
                let member = module.name(ty, Some(index)).map_or_else(|| format!("_m{index}"), str::to_owned);
                let name = if name.is_empty() { member } else { format!("{name}.{member}") };
                (name, format!("{glsl_name}.{}", glsl_member_name(index)))
            };
            let ty = module.part_type(ty, index);
            self.part(Part { variable, ty, name, glsl_name, path: [&path[..], &[index]].concat() }, offset);
            offset += module.word_count(ty);
        }
    }
}

/// The component type of an image that an array can stand for: 2D, rectangle or 3D, and nothing more.
fn plain_image(module: &Module, image: Id) -> Option<Number> {
    match module.describe(image) {
        Type::Image {
            sampled_type,
            dim: Dim::Dim2D | Dim::DimRect | Dim::Dim3D,
            shadow: false,
            arrayed: false,
            multisampled: false,
            ..
        } => Some(module.shape(sampled_type)?.0),
        _ => None,
    }
}
