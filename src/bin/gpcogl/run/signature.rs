//! What a program takes and gives, by name.

use gpcogl::{CellType, Context, ProgramId, Resource, ResourceKind, Scalar, Value};

use crate::Result;
use crate::formats::Size;

pub(super) struct Signature<'a> {
    context: &'a Context,
    program: ProgramId,
    resources: Vec<Resource>,
    /// The first is the one that a call's destination takes.
    pub(super) outputs: Vec<(String, CellType)>,
}

#[derive(Clone, Copy)]
pub(super) struct Sampler {
    /// What it reads.
    pub(super) scalar: Scalar,
    pub(super) is_volume: bool,
}

pub(super) enum Parameter {
    Input(Sampler),
    /// Its GLSL type.
    Constant(String),
}

impl<'a> Signature<'a> {
    pub(super) fn of(context: &'a Context, program: ProgramId) -> Result<Self> {
        let mut resources = context.resources(program)?;
        resources.sort_by_key(|resource| resource.location.cast_unsigned());
        let mut outputs = Vec::new();
        for Resource { name, type_name, count, .. } in
            resources.iter().filter(|it| it.kind == ResourceKind::StageOutput)
        {
            let components = type_name.chars().last().and_then(|digit| digit.to_digit(10)).unwrap_or(1);
            let cell = CellType::new(scalar_of(type_name), components)?;
            let element = |index| if *count > 1 { format!("{name}[{index}]") } else { name.clone() };
            outputs.extend((0..*count).map(|index| (element(index), cell)));
        }
        if outputs.is_empty() {
            return Err("the shader has no output to write".into());
        }
        Ok(Self { context, program, resources, outputs })
    }

    fn is_output(&self, name: &str) -> bool {
        self.outputs.iter().any(|(output, _)| output == name)
    }

    pub(super) fn parameter(&self, name: &str) -> Result<Parameter> {
        if self.is_output(name) {
            return Err(format!("'{name}' is an output. Its file goes as -o {name}=FILE").into());
        }
        let glsl = self.context.argument_type(self.program, name)?;
        if glsl != "array" {
            return Ok(Parameter::Constant(glsl));
        }
        let is_its = |it: &&Resource| it.kind == ResourceKind::SampledImage && name.split('[').next() == Some(&it.name);
        let glsl = self.resources.iter().find(is_its).map_or("sampler2D", |it| &it.type_name);
        Ok(Parameter::Input(Sampler { scalar: scalar_of(glsl), is_volume: glsl.ends_with("3D") }))
    }

    /// The size of an output that follows its inputs. It has the depth only if the shader asks for its slice.
    pub(super) fn output_size(&self, sides: Size, depth: Option<u32>) -> Size {
        let is_slice = |it: &Resource| it.kind == ResourceKind::BuiltinInput && it.name == "gl_Layer" && it.is_used;
        Size { depth: depth.filter(|_| self.resources.iter().any(is_slice)), ..sides }
    }

    /// The input that an option names.
    pub(super) fn input(&self, option: &str, name: &str) -> Result<Sampler> {
        match if self.is_output(name) { None } else { Some(self.parameter(name)?) } {
            Some(Parameter::Input(sampler)) => Ok(sampler),
            _ => Err(format!("{option} takes an input array, and '{name}' is none").into()),
        }
    }

    /// The value of the constant that counts the calls, after so many.
    pub(super) fn index(&self, name: &str) -> Result<fn(u64) -> Value> {
        match &*self.context.argument_type(self.program, name)? {
            "float" => Ok(|calls| (calls as f32).into()),
            "double" => Ok(|calls| Value::doubles([calls as f64])),
            "int" => Ok(|calls| (calls as i32).into()),
            "uint" => Ok(|calls| (calls as u32).into()),
            _ => Err(format!("--index takes a constant that is one number, and '{name}' is none").into()),
        }
    }

    /// The inputs that the shader reads, apart from arrays of them.
    pub(super) fn needed_inputs(&self) -> impl Iterator<Item = &str> {
        let is_needed = |it: &&Resource| it.kind == ResourceKind::SampledImage && it.is_used && it.count == 1;
        self.resources.iter().filter(is_needed).map(|it| &*it.name)
    }

    /// The place of an output among the others. With no name, it is the first.
    pub(super) fn output(&self, name: Option<&str>) -> Result<usize> {
        let Some(name) = name else { return Ok(0) };
        self.outputs.iter().position(|(output, _)| output == name).ok_or_else(|| {
            let names: Vec<_> = self.outputs.iter().map(|(output, _)| &**output).collect();
            format!("the shader has no output '{name}'. It has {}", names.join(", ")).into()
        })
    }
}

/// The components of a GLSL type, or what a sampler of that type reads.
pub(super) fn scalar_of(glsl: &str) -> Scalar {
    match glsl.as_bytes() {
        [b'd', ..] => Scalar::Double,
        [b'i', ..] => Scalar::Int,
        [b'u' | b'b', ..] => Scalar::Uint,
        _ => Scalar::Float,
    }
}
