//! Copies between the caller's cells and stored texels, on several threads when they are many.

use std::sync::OnceLock;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::signal::CPUS;
use super::texture::stored_components;
use crate::cell::CellType;

/// More threads than this only compete for the memory bus.
const MAX_THREADS: usize = 16;
/// The stored bytes that one thread takes at a time.
const PIECE_BYTES: usize = 256 << 10;

/// Calls `copy` on matching pieces of `to` and `from`, whose cells have the given sizes.
fn in_pieces(to: &mut [u8], to_cell: usize, from: &[u8], from_cell: usize, copy: impl Fn(&mut [u8], &[u8]) + Sync) {
    // The threads inherit the GL thread's blocked signals.
    static POOL: OnceLock<Option<ThreadPool>> = OnceLock::new();
    let build = || {
        ThreadPoolBuilder::new().num_threads(CPUS.min(MAX_THREADS)).thread_name(|_| "gpcogl-copy".into()).build().ok()
    };
    let cells = PIECE_BYTES / to_cell.max(from_cell);
    match (to.len() > 2 * PIECE_BYTES && *CPUS > 1).then(|| POOL.get_or_init(build).as_ref()).flatten() {
        Some(pool) => pool.install(|| {
            to.par_chunks_mut(cells * to_cell)
                .zip(from.par_chunks(cells * from_cell))
                .for_each(|(to, from)| copy(to, from));
        }),
        None => copy(to, from),
    }
}

pub(super) fn cells_to_texels(texels: &mut [u8], cells: &[u8], cell: CellType) {
    let one = cell.scalar().one().to_ne_bytes();
    in_pieces(texels, 4 * stored_components(cell), cells, cell.bytes(), |texels, cells| {
        if cell.components() != 3 {
            return texels.copy_from_slice(cells);
        }
        for (texel, cell) in texels.as_chunks_mut::<16>().0.iter_mut().zip(cells.as_chunks::<12>().0) {
            texel[..12].copy_from_slice(cell);
            texel[12..].copy_from_slice(&one);
        }
    });
}

pub(super) fn texels_to_cells(cells: &mut [u8], texels: &[u8], cell: CellType) {
    in_pieces(cells, cell.bytes(), texels, 4 * stored_components(cell), |cells, texels| {
        if cell.components() != 3 {
            return cells.copy_from_slice(texels);
        }
        for (cell, texel) in cells.as_chunks_mut::<12>().0.iter_mut().zip(texels.as_chunks::<16>().0) {
            cell.copy_from_slice(&texel[..12]);
        }
    });
}
