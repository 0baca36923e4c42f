//! A fragment shader that has been checked, reflected and inlined. It belongs to no device.

use rspirv::spirv::{ExecutionModel, Op};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::interface::Interface;
use super::limits::{INLINED_INSTRUCTIONS, NESTING};
use super::passes::stage;
use super::spirv::{Id, Module, id_of, tools};
use super::traits::Traits;
use super::{reflect, resources, tree};
use crate::error::{Result, ensure};

const ID_BOUND_WORD: usize = 3;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Kernel {
    /// One function in SSA form.
    pub(super) spirv: Vec<u32>,
    pub(crate) interface: Interface,
    pub(crate) traits: Traits,
    /// Whether a read outside an array or buffer is a fault.
    pub(crate) is_checked: bool,
}

impl Kernel {
    /// Takes a valid module. Must run on a compiler thread.
    pub(crate) fn new(mut module: Module, is_checked: bool) -> Result<Self> {
        let fragment = ExecutionModel::Fragment.into();
        module.raw.entry_points.retain(|entry| entry.operands[0] == fragment);
        module.raw.entry_points.truncate(1);
        let entry = module.raw.entry_points.first().map(|entry| entry.operands[1].clone());
        ensure!(entry.is_some(), Unsupported, "the module has no fragment shader");
        module.raw.execution_modes.retain(|mode| mode.operands.first() == entry.as_ref());
        check_inlined_size(&module)?;

        let resources = resources::list(&module);
        let mut interface = reflect::declared(&module, &resources)?;
        stage::privatize(&mut module, &resources)?;
        let whole = module.assemble();
        let mut spirv = tools::into_one_function(&whole)?;
        // The interface still names the variables that were removed, so no later pass may reuse their ids.
        spirv[ID_BOUND_WORD] = spirv[ID_BOUND_WORD].max(whole[ID_BOUND_WORD]);

        let mut module = Module::parse(&spirv)?;
        let body = tree::structure(&mut module)?;
        reflect::mark_uses(&mut interface, resources, &module, &body)?;
        Ok(Self { spirv, interface, traits: Traits::of(&body, &module), is_checked })
    }
}

/// Refuses a module that inlining would blow up, or whose constructs nest too deeply, before the optimiser sees it.
fn check_inlined_size(module: &Module) -> Result<()> {
    fn size(function: Id, module: &Module, places: &FxHashMap<Id, usize>, sizes: &mut FxHashMap<Id, usize>) -> usize {
        if let Some(&known) = sizes.get(&function) {
            return known;
        }
        // A function that calls itself has no finite size.
        sizes.insert(function, usize::MAX);
        let total = module.raw.functions[places[&function]].all_inst_iter().fold(0usize, |total, inst| {
            let is_call = inst.class.opcode == Op::FunctionCall;
            total.saturating_add(if is_call { size(id_of(&inst.operands[0]), module, places, sizes) } else { 1 })
        });
        sizes.insert(function, total);
        total
    }
    let places = module.raw.functions.iter().enumerate().filter_map(|(place, f)| Some((f.def_id()?, place))).collect();
    let entry = id_of(&module.raw.entry_points[0].operands[1]);
    ensure!(
        size(entry, module, &places, &mut FxHashMap::default()) <= INLINED_INSTRUCTIONS,
        Limit,
        "with every call inlined, the shader has more than {INLINED_INSTRUCTIONS} instructions"
    );
    for function in &module.raw.functions {
        let mut open = FxHashSet::default();
        for inst in function.all_inst_iter() {
            match inst.class.opcode {
                Op::SelectionMerge | Op::LoopMerge => open.insert(id_of(&inst.operands[0])),
                Op::Label => open.remove(&inst.result_id.unwrap_or(0)),
                _ => continue,
            };
            ensure!(open.len() <= NESTING, Limit, "branches and loops are nested more than {NESTING} deep");
        }
    }
    Ok(())
}
