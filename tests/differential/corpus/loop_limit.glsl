// llvmpipe 22 allows an invocation 65,535 turns of all its loops together. Each cell here stays below
// that, and any two cells together do not. Where cells diverge, only the first row and the first
// column run long, which is cheap and still gives the first invocation several long cells.

== long_shared_loop slow o:uint a:uint n:int=40000
o = texture(a, XY).x;
for (int i = 0; i < n; i++) o += o >> 3 ^ 1u;

== long_divergent_loop slow o:uint a:uint
o = texture(a, XY).x;
int turns = CELL.x == 0 || CELL.y == 0 ? 59000 + NOISE(0) : 2;
for (int i = 0; i < turns; i++) o += o >> 3 ^ 1u;

== long_loop_under_a_divergent_branch slow o:uint a:uint n:int=35000
o = texture(a, XY).x;
if (CELL.x != 0 && CELL.y != 0) return;
for (int i = 0; i < n; i++) { o += o >> 3 ^ 1u; if (i == 34000 + CELL.x && CELL.x % 3 == 2) discard; }

== long_divergent_loop_inside_a_shared_one slow o:uint a:uint n:int=50
o = texture(a, XY).x;
for (int i = 0; i < n; i++) {
    int turns = CELL.x == 0 || CELL.y == 0 ? 700 + NOISE(i) : 1;
    while (turns-- > 0) o += o >> 3 ^ 1u;
}

== long_loops_that_cells_enter_at_different_times slow o:uint a:uint n:int=2
// The patches are larger than a vector of lanes, so alone a cell pays for just one long inner loop.
o = texture(a, XY).x;
for (int i = 0; i < n; i++) {
    bool is_mine = (CELL.x / 32 + CELL.y / 16) % 2 == i && (CELL.x == 0 || CELL.y == 0);
    for (int turn = is_mine ? 34000 : 0; turn > 0; turn--) o += o >> 3 ^ 1u;
}
