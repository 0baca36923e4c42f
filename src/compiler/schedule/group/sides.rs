//! Lets a kernel that runs alone have its neighbours read for it. A shuffle takes a fraction of the time of a read.

use rspirv::spirv::Op;

use super::shuffle::shuffle;
use crate::compiler::ir::{Block, Code, Emit, Inst, Kind, Stmt};
use crate::compiler::schedule::shape::Tiling;
use crate::compiler::spirv::Id;

/// As its scheduled code knows it.
pub(in crate::compiler) struct Invocation {
    pub(in crate::compiler) tiling: Tiling,
    pub(in crate::compiler) lanes: u32,
    pub(in crate::compiler) local: [Id; 2],
    pub(in crate::compiler) first_cell: [Id; 3],
}

impl Invocation {
    /// Appends `block` so that a texel just beside the invocation's columns comes from the invocation that has that
    /// column. Only the two at the ends of a row read theirs, and they do so together.
    pub(in crate::compiler) fn borrow_sides(&self, block: Block, code: &mut Code<'_>) {
        let ([group, _], [columns, _]) = (self.tiling.group.map(|it| it as i32), self.tiling.cells.map(|it| it as i32));
        let beside: Vec<_> =
            block.iter().enumerate().filter_map(|(place, it)| Some((place, self.beside(it)?))).collect();
        let Some(depth) = beside.iter().map(|(_, (_, column))| (-column).max(column - columns + 1)).max() else {
            return code.block.extend(block);
        };
        code.block.extend_from_slice(&block[..beside[0].0]);
        let ends = [0, group - 1].map(|end| code.compare(Op::IEqual, self.local[0], end));
        let [left, right] = [-depth, columns].map(|by| code.with_int(Op::IAdd, self.first_cell[0], by));
        let outside = code.select(ends[0], left, right);

        let (mut reads, mut slots) = (Block::new(), Vec::new());
        for &(_, (texel, column)) in &beside {
            let zero = code.module.zero(code.module.part_type(texel.ty, 0));
            let own = [(); 4].map(|()| code.slot(zero));
            reads.extend(code.nested(|code| {
                let texel = moved(code, texel, outside, column - if column < 0 { -depth } else { columns });
                own.into_iter().zip(texel).for_each(|(slot, component)| code.set(slot, component));
            }));
            slots.push(own);
        }
        let is_at_an_end = code.like(Op::LogicalOr, &ends);
        code.block.push(Stmt::If(is_at_an_end, reads, Block::new()));

        let mut slots = slots.into_iter();
        for stmt in &block[beside[0].0..] {
            let (Stmt::Let(id, _), Some((texel, column))) = (stmt, self.beside(stmt)) else {
                code.block.push(stmt.clone());
                continue;
            };
            let (offered, ahead) = (moved(code, texel, texel.args[0], column.rem_euclid(columns)), column.signum());
            let components =
                offered.into_iter().zip(slots.next().expect("each has its slots")).map(|(offered, slot)| {
                    let shuffle =
                        shuffle(code, offered, ahead.rem_euclid(group), self.local, [group, self.lanes as i32]);
                    let (read, borrowed) = (code.get(slot), code.push(shuffle));
                    code.select(ends[usize::from(ahead > 0)], read, borrowed)
                });
            let components: Vec<Id> = components.collect();
            let texel = code.vector(&components);
            code.alias(*id, texel);
        }
    }

    /// The read and its column, if that is one of the next invocation's on either side.
    fn beside<'a>(&self, stmt: &'a Stmt) -> Option<(&'a Inst, i32)> {
        let Stmt::Let(_, inst @ Inst { kind: Kind::Texel { axes, .. }, args, .. }) = stmt else { return None };
        let blocks = axes[0].offset.div_euclid(self.tiling.cells[0] as i32);
        (self.first_cell.starts_with(args) && blocks.abs() == 1).then_some((inst, axes[0].offset))
    }
}

/// Writes the same read at another column, and returns its components.
fn moved(code: &mut Code<'_>, texel: &Inst, symbol: Id, offset: i32) -> [Id; 4] {
    let mut texel = texel.clone();
    if let Kind::Texel { axes, .. } = &mut texel.kind {
        (texel.args[0], axes[0].offset) = (symbol, offset);
    }
    let texel = code.push(texel);
    code.split(texel)
}
