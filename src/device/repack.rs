//! Copies between the caller's cells and stored texels, which differ only where a cell has three components.

use crate::cell::CellType;

pub(super) fn cells_to_texels(texels: &mut [u8], cells: &[u8], cell: CellType) {
    if cell.components() != 3 {
        return texels.copy_from_slice(cells);
    }
    for (texel, from) in texels.as_chunks_mut::<16>().0.iter_mut().zip(cells.as_chunks::<12>().0) {
        *texel = widened(from, cell);
    }
}

fn widened(components: &[u8; 12], cell: CellType) -> [u8; 16] {
    let [red, green, blue]: [u32; 3] = bytemuck::cast(*components);
    bytemuck::cast([red, green, blue, cell.scalar().one()])
}

pub(super) fn texels_to_cells(cells: &mut [u8], texels: &[u8], cell: CellType) {
    if cell.components() != 3 {
        return cells.copy_from_slice(texels);
    }
    for (cell, texel) in cells.as_chunks_mut::<12>().0.iter_mut().zip(texels.as_chunks::<16>().0) {
        cell.copy_from_slice(&texel[..12]);
    }
}

/// Like [`cells_to_texels`], for memory that a GPU reads next. It bypasses the CPU's caches, from which a GPU fetches
/// at a fraction of its speed.
#[cfg(target_arch = "x86_64")]
pub(super) fn stream_cells_to_texels(texels: &mut [u8], cells: &[u8], cell: CellType) {
    use std::arch::x86_64::{__m128i, _mm_sfence, _mm_stream_si128};

    let ([], aligned, rest) = bytemuck::pod_align_to_mut::<u8, __m128i>(texels) else {
        return cells_to_texels(texels, cells, cell);
    };
    // SAFETY: the reference is aligned, and the fence below comes before any other access.
    let store = |to: &mut __m128i, texel: [u8; 16]| unsafe { _mm_stream_si128(to, bytemuck::cast(texel)) };
    if cell.components() == 3 {
        for (to, from) in aligned.iter_mut().zip(cells.as_chunks::<12>().0) {
            store(to, widened(from, cell));
        }
    } else {
        let (whole, tail) = cells.as_chunks::<16>();
        aligned.iter_mut().zip(whole).for_each(|(to, from)| store(to, *from));
        rest.copy_from_slice(tail);
    }
    // SAFETY: every x86-64 processor has it.
    unsafe { _mm_sfence() }
}

#[cfg(not(target_arch = "x86_64"))]
pub(super) use cells_to_texels as stream_cells_to_texels;
