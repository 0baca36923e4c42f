//! Writes a shader out for other tools: as SPIR-V, its text, GLSL or a list of resources.
//!
//! What is emitted is still the user's fragment shader. None of the lowering that runs it here is applied.

mod counters;
mod minify;
mod rectangles;

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Decoration, ExecutionMode, ExecutionModel, Op};

use super::codegen::{Dialect, for_people};
use super::front::{self, Client, Compiled, Source, Unit, extension_lines};
use super::job::{Input, Job};
use super::options::Options;
use super::reflect::resources::{self, Resource, ResourceKind};
use super::spirv::{Module, tools};
use crate::error::{ErrorKind, Result, bail, ensure};

impl Job {
    pub(crate) fn resources(&self) -> Result<Vec<Resource>> {
        Ok(resources::list(&self.module(self.client())?.module).into_iter().map(|(_, resource)| resource).collect())
    }

    pub(crate) fn spirv(&self) -> Result<Vec<u32>> {
        let mut module = self.polished(self.client(), self.client().is_vulkan)?.module;
        if self.options.minify_names {
            module.raw.debug_names.clear();
        }
        let words = module.assemble();
        let is_source = matches!(self.input, Input::Text(_));
        tools::validate(&words, self.options.target_env.or(is_source.then(|| self.options.target())))?;
        Ok(words)
    }

    pub(crate) fn spirv_text(&self) -> Result<String> {
        tools::disassemble(&self.spirv()?)
    }

    pub(crate) fn glsl(&self) -> Result<String> {
        let (options, target) = (&self.options, self.options.target());
        let dialect = match (target.is_vulkan(), options.precision_qualifiers) {
            (true, true) => Dialect::Vulkan,
            (false, true) => Dialect::Es,
            (_, false) => Dialect::Desktop(target.glsl_version()),
        };
        let client = Client { is_vulkan: dialect == Dialect::Vulkan, spirv_minor: 0, may_be_newer: false };
        let Compiled { mut module, mut extensions } = self.polished(client, options.precision_qualifiers)?;
        let resources = resources::list(&module);
        for (variable, Resource { name, .. }) in
            resources.iter().filter(|(_, resource)| resource.kind == ResourceKind::PlainUniform)
        {
            let is_writable = dialect != Dialect::Es || module.initializer(*variable).is_none();
            ensure!(is_writable, Unsupported, "the constant '{name}' has an initialiser, which GLSL ES cannot hold");
            // glslang gives a struct a binding, which GLSL does not allow it.
            let binding = [Operand::IdRef(*variable), Decoration::Binding.into()];
            module.raw.annotations.retain(|annotation| !annotation.operands.starts_with(&binding));
        }
        let has_buffer = resources.iter().any(|(_, resource)| resource.kind == ResourceKind::StorageBuffer);
        if has_buffer && matches!(dialect, Dialect::Desktop(..430)) {
            extensions.push(("GL_ARB_shader_storage_buffer_object".into(), "require".into()));
        }
        if resources.iter().any(|(_, resource)| resource.name == "gl_Layer") {
            let needed = match dialect {
                Dialect::Desktop(..430) => Some("GL_ARB_fragment_layer_viewport"),
                Dialect::Es => Some("GL_EXT_geometry_shader"),
                _ => None,
            };
            extensions.extend(needed.map(|name| (name.into(), "require".into())));
        }
        rectangles::lower_if_fetched(&mut module);
        counters::adjust_decrements(&mut module);
        if options.minify_names {
            minify::drop_private_names(&mut module);
        }
        let mut header = extension_lines(&extensions);
        header.extend(coordinate_declaration(&module));
        let text = counters::mend_reads(&for_people(&module.assemble(), dialect, &header)?)?;
        let text = if options.minify_code { minify::squeeze(&text) } else { text };
        if module.raw.entry_points.first().is_some_and(|entry| entry.operands[0] == ExecutionModel::Fragment.into()) {
            check_compiles(&text, client)?;
        }
        Ok(text)
    }

    /// The module with the options applied that all formats share.
    fn polished(&self, client: Client, lacks_rectangles: bool) -> Result<Compiled> {
        let Compiled { mut module, extensions } = self.module(client)?;
        if self.options.high_precision {
            module
                .raw
                .annotations
                .retain(|annotation| !annotation.operands.contains(&Decoration::RelaxedPrecision.into()));
        }
        if !self.options.debug {
            drop_lines(&mut module);
        }
        if lacks_rectangles {
            rectangles::lower(&mut module);
        }
        let module = tools::optimize_keeping_interface(module, self.options.level.unwrap_or(1))?;
        Ok(Compiled { module, extensions })
    }
}

/// SPIRV-Cross does not write how `gl_FragCoord` counts.
fn coordinate_declaration(module: &Module) -> Option<String> {
    let origin = module.flips_rows().then_some("origin_upper_left");
    let centre = module.has_mode(ExecutionMode::PixelCenterInteger).then_some("pixel_center_integer");
    let layout: Vec<_> = origin.into_iter().chain(centre).collect();
    (!layout.is_empty()).then(|| format!("layout({}) in vec4 gl_FragCoord;", layout.join(", ")))
}

/// SPIR-V can say much that GLSL cannot, and SPIRV-Cross writes it down all the same.
fn check_compiles(glsl: &str, client: Client) -> Result<()> {
    let options = Options::default();
    let compiled = Source::new("emitted", glsl.as_bytes())
        .and_then(|source| front::compile(&Unit::new(vec![source], &options)?, &options, client));
    match compiled {
        Err(cause) if cause.kind() == ErrorKind::Compile => {
            bail!(Unsupported, "the shader cannot be written as this GLSL: {cause}")
        }
        _ => Ok(()),
    }
}

fn drop_lines(module: &mut Module) {
    let is_code = |inst: &Instruction| !matches!(inst.class.opcode, Op::Line | Op::NoLine);
    module
        .raw
        .functions
        .iter_mut()
        .flat_map(|function| &mut function.blocks)
        .for_each(|block| block.instructions.retain(is_code));
    module.raw.debug_module_processed.clear();
}
