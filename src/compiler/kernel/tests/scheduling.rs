//! Schedules, and the instructions that are chosen for them.

use super::fixture::case;
use crate::compiler::Variant;

const CROSS: &str = "o = A(-1, 0) + A(1, 0) + A(0, -1) + A(0, 1) + A(0, 0);";
const ONE_CELL: Variant = Variant::compute([8, 8], [1, 1]);
const BLOCK: Variant = Variant::compute([8, 8], [2, 4]).packed();

#[test]
fn only_a_lone_cell_asks_whether_it_is_in_the_box() {
    case("o = k;").scheduled(ONE_CELL).has([("if", 1), ("SMin", 0), ("Write", 1)]);
    case("o = k;").scheduled(BLOCK).has([("if", 0), ("SMin", 2), ("Write", 8)]);
}

#[test]
fn neighbouring_cells_share_their_reads() {
    case(CROSS).scheduled(BLOCK).has([("Texel", 4 * 6 - 4), ("Image", 0)]);
    case(CROSS).scheduled(Variant::compute([8, 8], [2, 4])).has([("Texel", 2 * (3 * 6 - 4))]);
}

#[test]
fn cells_share_a_loop_until_it_is_unrolled_for_a_constant() {
    let sum = case("for (int i = 0; i < n; i++) o += A(0, i);").with(|case| {
        case.known.words = vec![Some(3); case.kernel.interface.parameters.len()];
    });
    sum.scheduled(BLOCK).has([("loop", 1), ("Texel", 8)]);
    sum.scheduled(BLOCK.unrolled(true)).has([("loop", 0), ("Texel", 2 * 6)]);
}

#[test]
fn a_relay_has_one_barrier_and_none_where_cells_may_be_discarded() {
    case(CROSS).scheduled(BLOCK.relayed()).has([("Barrier", 1), ("ControlBarrier", 0), ("Store", 8), ("Write", 8)]);
    case("if (A(0, 0) > k) discard; o = k;").scheduled(BLOCK.relayed()).has([("Barrier", 0)]);
}

#[test]
fn a_read_is_fetched_sampled_or_gathered() {
    case(CROSS).selected(BLOCK).has([("ImageFetch", 20), ("Texel", 0)]);
    let sampling = case(CROSS).with(|case| case.target.samples_faster = true);
    sampling.selected(BLOCK).has([("ImageSampleExplicitLod", 20), ("SClamp", 0)]);
    case(CROSS).selected(BLOCK.gathering()).has([("ImageGather", 0)]);
    case(CROSS)
        .with(|case| case.known.gatherable = 1)
        .selected(BLOCK.gathering())
        .has([("ImageGather", 6), ("ImageFetch", 0)]);
}

#[test]
fn stores_and_discards_suit_the_path() {
    let code = "if (n > 0) discard; o = k;";
    case(code).selected(ONE_CELL).has([("ImageWrite", 1), ("Kill", 0)]);
    case(code).selected(Variant::FRAGMENT).has([("Store @output0", 1), ("Kill", 1)]);
}

#[test]
fn each_parameter_is_loaded_once() {
    case(CROSS).selected(BLOCK).has([
        ("Load @bounds", 1),
        ("Load @frame", 1),
        ("Load @input0_extent", 1),
        ("Hidden", 0),
    ]);
}

#[test]
fn a_coordinate_stays_abstract_until_the_sizes_may_be_known() {
    case("o = texture(a, XY / textureSize(a) * k).x;").routine().has([("CellOf", 2), ("Floor", 0)]);
}

#[test]
fn a_group_makes_the_shared_reads_of_a_loop_once() {
    let looped = |code: String| case(&format!("ivec2 p = ivec2(XY); {code}").replace("AT(", "texelFetch(a, ivec2("));
    let (variant, product) =
        (Variant::compute([4, 4], [4, 4]).staged().with_room(8), "o += AT(i, p.y)).x * AT(p.x, i)).x;");
    // Four turns of 16 rows and of 16 columns. A staged turn loads two vectors, and one of the last makes eight reads.
    let staged = looped(format!("for (int i = 0; i < n; i++) {product}")).scheduled(variant);
    staged.has([("Barrier", 2), ("Texel", 16 + 8), ("ivec4 = Load", 4 * 2)]);
    for unshared in [
        format!("for (int i = 0; i < p.y; i++) {product}"),
        format!("for (int i = p.y; i < n; i++) {product}"),
        format!("if (p.y < n) for (int i = 0; i < n; i++) {product}"),
        "for (int i = 0; i < n; i++) o += AT(p + i)).x;".into(),
    ] {
        assert_eq!(looped(unshared).refusal(variant), "the variant has no loop to stage");
    }
}

#[test]
fn only_the_ends_of_a_row_read_beside_their_columns() {
    let cross = case(CROSS).with(|case| case.known.gatherable = 1);
    // Three quads for the columns, and two that the ends read under a branch.
    cross.selected(BLOCK.gathering().shuffling(32)).has([("ImageGather", 3 + 2), ("if", 1), ("SubgroupRead", 8)]);
}
