//! What the runtime does with a call, seen through the Rust API: bands, tuning, and the steady path's cost.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::time::{Duration, Instant};

use gpcogl::{ArrayId, CellType, Context, ProgramId, Rect, Scalar, Settings, Variant};

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

#[expect(unsafe_code, reason = "it is an allocator")]
// SAFETY: it only counts, and passes each call on.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller's contract.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

const WIDTH: u32 = 523;
const HEIGHT: u32 = 517;

/// Sums a square of the given radius, so its loops and its reads both depend on a constant.
const BOX_SUM: &str = "#version 140
    uniform usampler2DRect a;
    uniform int radius;
    out uint sum;
    void main() {
        sum = 0u;
        for (int j = -radius; j <= radius; j++)
            for (int i = -radius; i <= radius; i++) sum += texture(a, gl_FragCoord.xy + vec2(i, j)).r;
    }";

struct BoxSum {
    context: Context,
    program: ProgramId,
    cells: Vec<u32>,
    input: ArrayId,
    output: ArrayId,
}

impl BoxSum {
    fn new(settings: Settings) -> Self {
        let (context, uint) =
            (Context::new(Settings { cache: false, ..settings }).unwrap(), CellType::new(Scalar::Uint, 1).unwrap());
        let mut random = fastrand::Rng::with_seed(7);
        let cells: Vec<u32> = (0..WIDTH * HEIGHT).map(|_| random.u32(..1 << 20)).collect();
        let (input, output) = (
            context.array_init(uint, &cells, WIDTH, HEIGHT).unwrap(),
            context.array_create(uint, WIDTH, HEIGHT).unwrap(),
        );
        Self { program: context.compile(BOX_SUM).unwrap(), context, cells, input, output }
    }

    fn run(&self, radius: i32) {
        self.context
            .compute(self.program, Some(self.output), Rect::ALL, [("a", self.input.into()), ("radius", radius.into())])
            .unwrap();
    }

    fn check(&self, radius: i32) {
        self.context.array_clear(self.output).unwrap();
        self.run(radius);
        let mut sums = vec![0u32; self.cells.len()];
        self.context.array_get(&mut sums, self.output, Rect::ALL).unwrap();
        let around = |center: u32, size: u32| {
            (-radius..=radius).map(move |step| center.saturating_add_signed(step).min(size - 1))
        };
        for (index, &sum) in (0..).zip(&sums) {
            let rows = around(index / WIDTH, HEIGHT);
            let expected: u32 = rows
                .flat_map(|y| around(index % WIDTH, WIDTH).map(move |x| self.cells[(y * WIDTH + x) as usize]))
                .sum();
            assert_eq!(sum, expected, "cell {index} at radius {radius}: {}", self.summary());
        }
    }

    fn summary(&self) -> String {
        self.context.explain(self.program).unwrap().split("\n\n").next().unwrap().into()
    }

    /// Keeps calling until the summary passes the test. The limit only turns a hang into a failure.
    fn run_until(&self, radius: i32, is_done: impl Fn(&str) -> bool) {
        let start = Instant::now();
        while !is_done(&self.summary()) {
            assert!(start.elapsed() < Duration::from_secs(300), "{}", self.summary());
            (0..20).for_each(|_| self.run(radius));
        }
    }
}

#[test]
fn bands_give_the_same_cells_in_every_variant() {
    for fragment_only in [false, true] {
        let sum = BoxSum::new(Settings { watchdog: true, fragment_only, ..Settings::from_env() });
        for variant in sum.context.variants(sum.program).unwrap().into_iter().filter(|variant| !is_staged(variant)) {
            sum.context.force_variant(sum.program, Some(variant)).unwrap();
            [1, 2].into_iter().for_each(|radius| sum.check(radius));
            assert!(sum.summary().contains(&format!("variant: {variant}\n")), "{}", sum.summary());
        }
    }
}

/// Such a variant needs a loop whose reads the cells share, and the box sum has none.
fn is_staged(variant: &Variant) -> bool {
    variant.to_string().contains("staged")
}

#[test]
fn bands_give_the_same_product_in_every_staged_variant() {
    const TERMS: u32 = 70;
    const PRODUCT: &str = "#version 140
        uniform usampler2DRect a;
        uniform int terms;
        out uint sum;
        void main() {
            sum = 0u;
            for (int k = 0; k < terms; k++)
                sum += texture(a, vec2(k, gl_FragCoord.y)).r * texture(a, vec2(gl_FragCoord.x, k)).r;
        }";
    let BoxSum { context, cells, input, output, .. } = BoxSum::new(Settings { watchdog: true, ..Settings::default() });
    let cell = |x: u32, y: u32| cells[(y * WIDTH + x) as usize];
    let expected: Vec<u32> = (0..WIDTH * HEIGHT)
        .map(|at| (0..TERMS).map(|k| cell(k, at / WIDTH).wrapping_mul(cell(at % WIDTH, k))).fold(0, u32::wrapping_add))
        .collect();

    let program = context.compile(PRODUCT).unwrap();
    let staged: Vec<_> = context.variants(program).unwrap().into_iter().filter(is_staged).collect();
    assert!(!staged.is_empty());
    for variant in staged {
        context.force_variant(program, Some(variant)).unwrap();
        context.array_clear(output).unwrap();
        context
            .compute(program, Some(output), Rect::ALL, [("a", input.into()), ("terms", (TERMS as i32).into())])
            .unwrap();
        let mut product = vec![0u32; cells.len()];
        context.array_get(&mut product, output, Rect::ALL).unwrap();
        assert!(product == expected, "{variant}");
        assert!(context.explain(program).unwrap().contains(&format!("variant: {variant}\n")), "{variant}");
    }
}

#[test]
fn a_variant_that_assumes_a_constant_is_dropped_when_that_changes() {
    let sum = BoxSum::new(Settings::default());
    let is_unrolled =
        |summary: &str| summary.lines().any(|line| line.starts_with("variant:") && line.ends_with("unrolled"));
    sum.run_until(2, is_unrolled);
    sum.check(2);
    sum.check(1);
    assert!(!is_unrolled(&sum.summary()));
    sum.check(2);
}

#[test]
fn with_tuning_off_only_the_static_choice_is_tried() {
    let sum = BoxSum::new(Settings { tune: false, ..Settings::default() });
    sum.run_until(1, |summary| summary.contains("tried:"));
    (0..300).for_each(|_| sum.run(1));
    sum.check(1);
    assert_eq!(sum.summary().matches("tried:").count(), 1, "{}", sum.summary());
}

#[test]
fn a_steady_call_allocates_nothing() {
    let sum = BoxSum::new(Settings::default());
    let call = |radius: i32| {
        let arguments = [("a", sum.input.into()), ("radius", radius.into())];
        sum.context.compute(sum.program, Some(sum.output), Rect::new(0, 0, 8, 8), arguments).unwrap();
    };
    call(1);
    let before = ALLOCATIONS.get();
    (0..100).for_each(|index| call(index % 2));
    assert_eq!(ALLOCATIONS.get(), before);
}

/// A cell to upload. The GL thread is the last to look at it, and so leaves its own count here.
struct Witness(Cell<usize>);

impl AsRef<[u8]> for Witness {
    fn as_ref(&self) -> &[u8] {
        self.0.set(ALLOCATIONS.get());
        &[0; 4]
    }
}

#[test]
fn a_steady_call_allocates_nothing_on_the_gl_thread() {
    let sum = BoxSum::new(Settings::default());
    let count_after = |calls: i32| {
        for index in 0..calls {
            let (dst, src) = [(sum.output, sum.input), (sum.input, sum.output)][index as usize % 2];
            let arguments = [("a", src.into()), ("radius", (index % 3).into())];
            sum.context.compute(sum.program, Some(dst), Rect::new(0, 0, 8, 8), arguments).unwrap();
        }
        let upload = sum.context.array_put_async(sum.input, Witness(Cell::new(0)), Rect::new(0, 0, 1, 1));
        upload.unwrap().wait().unwrap().0.get()
    };
    // Fusion allocates when it first meets a sequence, and when it compiles one.
    let rounds = [(); 4].map(|()| [10, 0, 1000].map(count_after));
    assert!(rounds.iter().any(|&[warm, idle, busy]| warm > 0 && busy - idle == idle - warm), "{rounds:?}");
}

#[test]
fn a_steady_call_on_volumes_allocates_nothing_on_either_path() {
    for fragment_only in [false, true] {
        let context = Context::new(Settings { fragment_only, ..Settings::default() }).unwrap();
        let source = "#version 130
            uniform usampler3D a;
            out uint o;
            void main() { o = texelFetch(a, ivec3(gl_FragCoord.xy, gl_Layer), 0).r + 1u; }";
        let program = context.compile(source).unwrap();
        let volume = context.array_create_3d(CellType::new(Scalar::Uint, 1).unwrap(), 8, 8, 4).unwrap();
        let count_after = |calls: i32| {
            let before = ALLOCATIONS.get();
            (0..calls).for_each(|_| context.compute(program, Some(volume), Rect::ALL, [("a", volume.into())]).unwrap());
            let own = ALLOCATIONS.get() - before;
            let upload = context.array_put_async(volume, Witness(Cell::new(0)), Rect::new(0, 0, 1, 1).in_slices(0, 1));
            (own, upload.unwrap().wait().unwrap().0.get())
        };
        let rounds = [(); 4].map(|()| [10, 0, 300].map(count_after));
        let is_steady = |&[(_, warm), (_, idle), (own, busy)]: &[_; 3]| own == 0 && busy - idle == idle - warm;
        assert!(rounds.iter().any(is_steady), "{rounds:?}");
    }
}

/// Collatz's loop has no end from 0, and a box or a mask keeps the call away from that. A driver that cuts loops
/// short would report a difference. Any other would hang.
#[test]
fn a_trial_enters_no_loop_that_the_call_avoids() {
    for (guard, rect) in [("", Rect::new(16, 0, 0, 0)), ("if (texture(a, gl_FragCoord.xy).r != 0u)", Rect::ALL)] {
        let mut collatz = BoxSum::new(Settings { tune: false, ..Settings::default() });
        let mask: Vec<u32> = (0..WIDTH * HEIGHT).map(|index| u32::from(index % WIDTH > 0)).collect();
        collatz.context.array_put(collatz.input, &mask, Rect::ALL).unwrap();
        let source = format!(
            "#version 140
            uniform usampler2DRect a;
            out uint steps;
            void main() {{
                steps = texture(a, gl_FragCoord.xy).r;
                {guard} for (uint n = uint(gl_FragCoord.x); n != 1u; steps++) n = n % 2u == 0u ? n / 2u : 3u * n + 1u;
            }}"
        );
        collatz.program = collatz.context.compile(source).unwrap();
        let start = Instant::now();
        while !collatz.summary().contains("tried:") {
            assert!(start.elapsed() < Duration::from_secs(300), "{}", collatz.summary());
            collatz
                .context
                .compute(collatz.program, Some(collatz.output), rect, [("a", collatz.input.into())])
                .unwrap();
        }
        assert!(!collatz.summary().contains("not bit-identical"), "{}", collatz.summary());
        let mut steps = [0u32];
        collatz.context.array_get(&mut steps, collatz.output, Rect::new(27, 5, 1, 1)).unwrap();
        assert_eq!(steps, [1 + 111]);
    }
}
