//! Arrays by their size, which says whether they are volumes.

use gpcogl::{ArrayId, CellType, Context};

use crate::Result;
use crate::formats::Size;

pub(super) fn create(context: &Context, cell: CellType, Size { width, height, depth }: Size) -> Result<ArrayId> {
    Ok(match depth {
        Some(depth) => context.array_create_3d(cell, width, height, depth),
        None => context.array_create(cell, width, height),
    }?)
}

pub(super) fn shape(context: &Context, array: ArrayId) -> Result<(CellType, Size)> {
    let (cell, width, height) = context.array_shape(array)?;
    Ok((cell, Size { width, height, depth: context.array_depth(array)? }))
}
