//! One shader with its options, as source or as SPIR-V. Every way into the compiler starts here.

use rspirv::dr::Operand;
use serde::Serialize;

use super::front::{self, Client, Compiled, Unit};
use super::kernel::{Kernel, Request};
use super::options::Options;
use super::schedule::Variant;
use super::spirv::{TargetEnv, size, tools};
use super::target::{Known, Linkage, StateAccess, Target};
use crate::error::{Result, ensure};

#[derive(Serialize)]
pub(crate) enum Input {
    Text(Unit),
    Binary(Vec<u32>),
}

/// Its methods must run on a compiler thread.
#[derive(Serialize)]
pub(crate) struct Job {
    pub(crate) input: Input,
    pub(crate) options: Options,
}

impl Job {
    /// The module as the source or binary has it, before any optimisation.
    pub(super) fn module(&self, client: Client) -> Result<Compiled> {
        let words = match &self.input {
            Input::Text(unit) => {
                self.options.target().check_holds_fragment_shaders()?;
                return front::compile(unit, &self.options, client);
            }
            Input::Binary(words) => words,
        };
        tools::validate(words, self.options.target_env)?;
        let mut module = tools::without_decoration_groups(words)?;
        size::check_values(&module)?;
        if self.options.target_env.is_some_and(TargetEnv::is_opengl) {
            module.mark_origin_as_chosen();
        }
        if let Some(entry) = &self.options.entry {
            let (name, raw) = (Operand::from(entry.as_str()), &mut module.raw);
            raw.entry_points.retain(|point| point.operands[2] == name);
            ensure!(!raw.entry_points.is_empty(), Compile, "the module has no entry point '{entry}'");
            raw.execution_modes
                .retain(|mode| raw.entry_points.iter().any(|point| point.operands[1] == mode.operands[0]));
        }
        Ok(Compiled { module, extensions: self.options.extensions.clone() })
    }

    pub(super) fn client(&self) -> Client {
        let target = self.options.target();
        Client { is_vulkan: target.is_vulkan(), spirv_minor: target.spirv_version().1, may_be_newer: false }
    }

    pub(crate) fn kernel(&self) -> Result<Kernel> {
        Kernel::new(self.module(Client { may_be_newer: true, ..self.client() })?.module, &self.options)
    }

    pub(crate) fn ir(&self) -> Result<String> {
        self.kernel()?.print()
    }

    /// Whether it could run on a device with OpenGL 4.5.
    pub(crate) fn check(&self) -> Result<()> {
        let (state, max_nesting) = (Some(StateAccess::Storage), usize::MAX);
        let target = Target { glsl: 450, state, max_nesting, ..Target::default() };
        let kernel = self.kernel()?;
        let (linkage, known) = (Linkage::usual(&kernel.interface), Known::default());
        kernel
            .generate(&Request { target: &target, linkage, variant: Variant::FRAGMENT, known: &known, is_probe: false })
            .map(drop)
    }
}
