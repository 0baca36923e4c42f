//! Lets a kernel take a cell straight from the kernel before it, which then need not store it.

use serde::{Deserialize, Serialize};

use crate::cell::CellType;
use crate::compiler::interface::Interface;
use crate::compiler::ir::{Block, Body, Code, Emit, Kind};
use crate::error::Result;

/// An array that an earlier stage writes, and that this one reads only at the cell itself. The indices are those of
/// the joined interface.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Feed {
    pub(crate) output: usize,
    pub(crate) input: usize,
    pub(crate) cell: CellType,
}

/// Appends `block`, with its reads of the array replaced. `earlier` has the results of the stages so far.
pub(crate) fn feed(block: Block, code: &mut Code<'_>, feed: Feed, interface: &Interface, earlier: &Body) -> Result<()> {
    let (mut components, given) =
        (code.missing_components(feed.cell.scalar()), interface.outputs[feed.output].components(code, earlier));
    components[..feed.cell.components()].copy_from_slice(&given[..feed.cell.components()]);
    // As if it had been stored: nothing is folded or fused across it.
    let components = components.map(|component| code.like(Kind::Hidden, &[component]));
    let texel = code.vector(&components);
    code.rewrite(block, &mut |_, inst| {
        Ok(matches!(inst.kind, Kind::Read { input, .. } if input == feed.input).then_some(texel))
    })
}
