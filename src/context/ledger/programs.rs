//! What is known of each program.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::arguments::Names;
use crate::compiler::Kernel;
use crate::runtime::plan::Port;

pub(crate) struct ProgramRecord {
    pub(crate) kernel: Arc<Kernel>,
    pub(crate) names: Names,
    /// The constants and ports of its last launch.
    pub(crate) parameters: Vec<u32>,
    pub(crate) ports: Vec<Port>,
    /// The requirements of constants that no call has met yet.
    pub(crate) unset: BTreeSet<usize>,
    pub(crate) requires_constants: bool,
    /// Whether a constant that steers a loop has ever differed between two launches.
    pub(crate) varies_its_loops: bool,
}

impl ProgramRecord {
    pub(crate) fn new(kernel: Arc<Kernel>) -> Self {
        Self {
            names: Names::of(&kernel.interface),
            parameters: kernel.interface.parameters.clone(),
            ports: Vec::new(),
            unset: kernel.interface.constants.iter().filter_map(|constant| constant.requirement).collect(),
            requires_constants: kernel.is_checked,
            varies_its_loops: false,
            kernel,
        }
    }
}
