//! Lists what any shader module declares, whether or not it can run here.

use std::fmt;

use rspirv::spirv::{BuiltIn, Decoration, Dim, StorageClass};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::compiler::spirv::{Id, Module, Type, ids_of};

/// The kind of a [`Resource`]. It displays as its name in the C API, such as `sampled_image`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[allow(missing_docs, reason = "each variant is its name in SPIR-V reflection")]
pub enum ResourceKind {
    UniformBuffer,
    StorageBuffer,
    StageInput,
    StageOutput,
    SubpassInput,
    StorageImage,
    SampledImage,
    AtomicCounter,
    AccelerationStructure,
    PlainUniform,
    PushConstantBuffer,
    ShaderRecordBuffer,
    SeparateImage,
    SeparateSampler,
    BuiltinInput,
    BuiltinOutput,
}

impl fmt::Display for ResourceKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.into())
    }
}

/// One global declaration of a shader.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Resource {
    /// What it is.
    pub kind: ResourceKind,
    /// Its name. A block goes by the block's name, not its instance's.
    pub name: String,
    /// Its GLSL type, without array brackets.
    #[serde(rename = "type")]
    pub type_name: String,
    /// Its binding, or -1.
    pub binding: i32,
    /// Its location, or -1.
    pub location: i32,
    /// The number of array elements: 1 if it is no array, 0 if the array is open-ended.
    pub count: i32,
    /// The bytes of one element. A buffer's open-ended member counts as empty, and a sampler or image has 0.
    pub size: i32,
    /// Whether the shader's code refers to it.
    pub is_used: bool,
}

/// Every resource of the module, with its variable.
pub(crate) fn list(module: &Module) -> Vec<(Id, Resource)> {
    let used = referenced(module);
    let describe = |variable: Id| {
        let (class, ty) = module.pointee(variable);
        let (ty, count) = module.without_arrays(ty);
        let kind = kind(module, variable, class, ty)?;
        let decoration = |kind| module.decoration(variable, None, kind);
        let is_block = is_block(module, ty);
        let built_in = decoration(Decoration::BuiltIn).and_then(BuiltIn::from_u32).map(|name| format!("gl_{name:?}"));
        let name = module.name(if is_block { ty } else { variable }, None).map(str::to_owned);
        let has_binding = !matches!(kind, ResourceKind::PlainUniform | ResourceKind::PushConstantBuffer);
        Some(Resource {
            kind,
            name: name.or(built_in).unwrap_or_else(|| format!("_{variable}")),
            type_name: if kind == ResourceKind::AtomicCounter { "atomic_uint".into() } else { type_name(module, ty) },
            binding: decoration(Decoration::Binding).filter(|_| has_binding).map_or(-1, |binding| binding as i32),
            location: decoration(Decoration::Location).map_or(-1, |location| location as i32),
            count: count.min(i32::MAX as u32) as i32,
            size: bytes(module, ty, None).min(i32::MAX as u32) as i32,
            is_used: used.contains(&variable),
        })
    };
    module.global_variables().filter_map(|variable| Some((variable, describe(variable)?))).collect()
}

/// Every id that some function's code mentions.
pub(crate) fn referenced(module: &Module) -> FxHashSet<Id> {
    module.raw.functions.iter().flat_map(|f| f.all_inst_iter()).flat_map(|i| ids_of(&i.operands)).collect()
}

/// The binding of the counter that a block stands for. Vulkan has no counters, so glslang makes such blocks of them.
pub(crate) fn counter_block(resource: &Resource) -> Option<u32> {
    resource.name.strip_prefix("gl_AtomicCounterBlock_")?.parse().ok()
}

fn is_block(module: &Module, ty: Id) -> bool {
    [Decoration::Block, Decoration::BufferBlock].iter().any(|&kind| module.decoration(ty, None, kind).is_some())
}

fn kind(module: &Module, variable: Id, class: StorageClass, ty: Id) -> Option<ResourceKind> {
    use ResourceKind::*;
    let is_built_in = module.decoration(variable, None, Decoration::BuiltIn).is_some()
        || module.decoration(ty, Some(0), Decoration::BuiltIn).is_some();
    Some(match class {
        StorageClass::Input if is_built_in => BuiltinInput,
        StorageClass::Output if is_built_in => BuiltinOutput,
        StorageClass::Input => StageInput,
        StorageClass::Output => StageOutput,
        StorageClass::Uniform if module.decoration(ty, None, Decoration::BufferBlock).is_none() => UniformBuffer,
        StorageClass::Uniform | StorageClass::StorageBuffer => StorageBuffer,
        StorageClass::PushConstant => PushConstantBuffer,
        StorageClass::ShaderRecordBufferKHR => ShaderRecordBuffer,
        StorageClass::AtomicCounter => AtomicCounter,
        StorageClass::UniformConstant => match module.describe(ty) {
            Type::Image { dim: Dim::DimSubpassData, .. } => SubpassInput,
            Type::Image { storage: true, .. } => StorageImage,
            Type::Image { .. } => SeparateImage,
            Type::SampledImage(_) => SampledImage,
            _ if module.sampler_of_doubles(ty).is_some() => SampledImage,
            Type::Sampler => SeparateSampler,
            Type::AccelerationStructure => AccelerationStructure,
            _ => PlainUniform,
        },
        _ => return None,
    })
}

pub(crate) fn type_name(module: &Module, ty: Id) -> String {
    match module.describe(ty) {
        Type::Image { storage, .. } => image_name(module, ty, if storage { "image" } else { "texture" }),
        Type::SampledImage(image) => image_name(module, image, "sampler"),
        Type::Sampler => "sampler".into(),
        Type::AccelerationStructure => "accelerationStructureEXT".into(),
        _ => match module.shape(ty) {
            Some((number, rows, columns)) => number.glsl_name(rows, columns),
            None => module.name(ty, None).unwrap_or("struct").into(),
        },
    }
}

fn image_name(module: &Module, image: Id, family: &str) -> String {
    let Type::Image { sampled_type, dim, shadow, arrayed, multisampled, .. } = module.describe(image) else {
        return family.into();
    };
    let prefix = module.shape(sampled_type).and_then(|shape| shape.0.scalar()).map_or("", |scalar| scalar.prefix());
    let base = match dim {
        Dim::DimSubpassData => "subpassInput".into(),
        Dim::DimRect => format!("{family}2DRect"),
        other => format!("{other:?}").replace("Dim", family),
    };
    let suffixes = [(multisampled, "MS"), (arrayed, "Array"), (shadow, "Shadow")];
    format!("{prefix}{base}{}", suffixes.iter().filter(|suffix| suffix.0).map(|suffix| suffix.1).collect::<String>())
}

/// The bytes up to the end of the last fixed member: by the layout decorations, else tightly packed.
/// `member` is the struct member that holds the value, where a matrix's layout is recorded.
fn bytes(module: &Module, ty: Id, member: Option<(Id, u32)>) -> u32 {
    let of_member = |kind| member.and_then(|(parent, index)| module.decoration(parent, Some(index), kind));
    let strided = |count: u32, stride: Option<u32>, last: u32| match count {
        0 => 0,
        _ => (count - 1).saturating_mul(stride.unwrap_or(last)).saturating_add(last),
    };
    match module.describe(ty) {
        Type::Struct(members) => (0..).zip(members).fold(0, |end, (index, part)| {
            let offset = module.decoration(ty, Some(index), Decoration::Offset).unwrap_or(end);
            end.max(offset.saturating_add(bytes(module, part, Some((ty, index)))))
        }),
        Type::Array { element, length } => {
            let stride = module.decoration(ty, None, Decoration::ArrayStride);
            strided(length.unwrap_or(0), stride, bytes(module, element, member))
        }
        _ => module.shape(ty).map_or(0, |(number, rows, columns)| {
            let (along, across) = if of_member(Decoration::RowMajor).is_some() && columns > 1 {
                (columns, rows)
            } else {
                (rows, columns)
            };
            strided(across, of_member(Decoration::MatrixStride), along * number.bytes())
        }),
    }
}
