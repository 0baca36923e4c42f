//! A kernel that feeds itself, turn after turn: what passes between its cells, and the shader that it becomes.

use std::sync::Arc;

use super::fixture::{Text, case};
use crate::cell::{CellType, Operation};
use crate::compiler::Variant;
use crate::compiler::fusion::{Chain, Fold, Fusion, Origin, Step, Value, Values};
use crate::compiler::schedule::{Border, Overlap};
use crate::compiler::target::{Linkage, Target};
use crate::extent::Extent;
use crate::rect::Rect;

const SIZE: Extent = Extent::new(300, 200);
const CROSS: &str = "o = A(-1, 0) + A(1, 0) + A(0, -1) + A(0, 1);";
const TILE: Variant = Variant::compute([32, 8], [2, 8]).relayed();

/// `n` is the width, and `k` changes with each turn. The code has `p`, the cell, and `at`, which fetches one.
fn looped(code: &str) -> Fusion {
    let case = case(&format!(
        "float at(int x, int y) {{ return texelFetch(a, ivec2(x, y)).x; }}
        void main() {{ ivec2 p = ivec2(XY); {code} }}"
    ));
    let (interface, value) = (&case.kernel.interface, |origin| Value { cell: CellType::FLOAT, size: SIZE, origin });
    let mut steady = vec![None; interface.parameters.len() - interface.first_constant()];
    let n = interface.constants.iter().filter(|constant| constant.name == "n");
    n.for_each(|n| steady[n.uniform.words().start - interface.first_constant()] = Some(SIZE.width));
    let (inputs, outputs) = ([0].into_iter().collect(), [(1, None)].into_iter().collect());
    let steps =
        vec![Step { linkage: Linkage::usual(interface), rect: Rect::sized(SIZE), discards: false, inputs, outputs }];
    let (values, stored) = (vec![value(Origin::Carried(1)), value(Origin::Step)], Values::from_iter([1]));
    Fusion {
        chain: Arc::new(Chain { values, steps, fold: None, finals: stored, results: stored }),
        target: Target { shared_words: 8192, ..case.target },
        kernels: vec![Arc::new(case.kernel)],
        stored,
        steady,
    }
}

fn overlap(code: &str) -> Option<Overlap> {
    looped(code).survey().unwrap().ok().map(|(direct, _)| direct.overlap)
}

fn glsl(code: &str, variant: Variant) -> Text {
    Text(looped(code).generate(variant).unwrap().glsl)
}

#[test]
fn margins_grow_only_at_the_sides_that_are_read() {
    let overlap = overlap("o = A(1, 0) + A(0, -2);").unwrap();
    assert_eq!([overlap.margins[3], overlap.margins[4]], [[[0, 4], [8, 0]], [[0, 8], [10, 0]]]);
    assert_eq!(overlap.lay(TILE.tiling(), 4).unwrap().1, [5, 4, 1]);
}

#[test]
fn an_edge_rule_is_found_however_it_is_spelled() {
    let border = |column: &str| overlap(&format!("o = at({column}, p.y);")).map(|overlap| overlap.borders[0]);
    let wraps = [
        "(p.x + 1) % n",
        "(p.x - 2 + n) % textureSize(a).x",
        "p.x == 0 ? n - 1 : p.x - 1",
        "int(mod(XY.x - 1.0, float(n)))",
        "int(fract((XY.x + 3.0) / float(n)) * float(n))",
    ];
    assert_eq!(wraps.map(border), [Some(Border::Periodic); 5]);
    let bounds = ["min(p.x + 1, n - 1)", "p.x - int(p.x > 0)", "int(max(XY.x - 2.0, 0.5))", "p.x - 1"];
    assert_eq!(bounds.map(border), [Some(Border::Bounded); 4]);
    // Each is off in one cell, or may be.
    let others =
        ["(p.x + 1) % (n - 1)", "(p.x - 1) % n + 0 * p.y + int(p.x == 7)", "min(p.x + 1, n - 2)", "(p.x + 1) % int(k)"];
    assert_eq!(others.map(border), [None; 4]);
}

#[test]
fn a_step_that_keeps_a_loop_or_reads_far_away_is_not_fused() {
    assert!(overlap("for (int i = 0; i < int(k); i++) o += A(0, 0);").is_none());
    assert!(overlap("o = at(p.y, p.x);").is_none() && overlap("o = A(13, 0);").is_none());
    assert!(looped("o = A(k, 0);").survey().unwrap().is_err_and(|obstacle| obstacle.is_in_turns));
}

#[test]
fn shuffles_leave_only_rows_to_shared_memory() {
    glsl(CROSS, TILE.with_room(20)).has([("subgroupShuffle(", 0), ("scratch[4098]", 1)]);
    glsl(CROSS, TILE.shuffling(32).with_room(4)).has([("subgroupShuffle(", 16), ("scratch[1026]", 1), ("ARB", 0)]);
    glsl("o = A(1, 0);", Variant::compute([32, 8], [1, 8]).shuffling(32)).has([("barrier()", 0), ("scratch", 0)]);
}

#[test]
fn more_room_saves_barriers() {
    let barriers = |room| glsl(CROSS, TILE.shuffling(32).with_room(room)).0.matches("barrier()").count();
    // Those of a turn, and two for each band of the relay.
    assert_eq!([4, 8, 16].map(barriers), [2 + 2 * 4, 1 + 2 * 2, 1 + 2]);
}

#[test]
fn a_launch_that_stores_only_totals_relays_nothing() {
    let mut fusion = Fusion { stored: Values::default(), ..looped(CROSS) };
    let chain = Arc::make_mut(&mut fusion.chain);
    chain.values[0].origin = Origin::Source;
    chain.fold = Some(Fold { value: 1, operation: Operation::Sum, rows: TILE.cells()[1] });
    Text(fusion.generate(TILE).unwrap().glsl).has([("imageStore(", 2), ("barrier()", 0), ("scratch", 0)]);
}
