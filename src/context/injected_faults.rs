//! Out of memory and a lost device, injected where the device layer asks GL for errors, and a link that fails.

use crate::{
    ArrayId, Axes, CellType, Context, Direction, ErrorKind, Fusing, Operation, ProgramId, Rect, Scalar, Settings,
};

const CELLS: [f32; 4] = [1.0, 2.0, 3.0, 4.0];

struct Setup {
    context: Context,
    double: ProgramId,
    bystander: ArrayId,
}

impl Setup {
    fn new() -> Self {
        Self::with(Settings::from_env())
    }

    fn with(settings: Settings) -> Self {
        let context = Context::new(Settings { cache: false, ..settings }).unwrap();
        let source = "#version 140\nuniform sampler2DRect a; out float o; void main() { o = 2.0 * texture(a, gl_FragCoord.xy).r; }";
        let (double, bystander) =
            (context.compile(source).unwrap(), context.array_init(CellType::FLOAT, &CELLS, 2, 2).unwrap());
        context.finish().unwrap();
        Self { context, double, bystander }
    }

    fn inject(&self, allocations_fail: bool, next_error: u32) {
        let inject = |executor: &mut crate::runtime::Executor| {
            executor.gl.inject(allocations_fail, next_error);
            Ok(())
        };
        self.context.call(|_| Ok(inject)).unwrap();
    }

    fn array(&self) -> ArrayId {
        self.context.array_init(CellType::FLOAT, &CELLS, 2, 2).unwrap()
    }

    fn double(&self, dst: ArrayId, src: ArrayId) {
        self.context.compute(self.double, Some(dst), Rect::ALL, [("a", src.into())]).unwrap();
    }

    fn read(&self, array: ArrayId) -> Result<[f32; 4], ErrorKind> {
        let mut cells = [0.0; 4];
        self.context.array_get(&mut cells, array, Rect::ALL).map(|()| cells).map_err(|error| error.kind())
    }
}

#[test]
fn an_array_with_no_memory_spoils_only_what_depends_on_it() {
    let setup = Setup::new();
    let dependent = setup.array();
    setup.inject(true, glow::NO_ERROR);
    let starved = setup.array();
    setup.double(dependent, starved);
    assert_eq!(setup.context.array_create(CellType::FLOAT, 4096, 4096).unwrap_err().kind(), ErrorKind::Memory);
    setup.inject(false, glow::NO_ERROR);

    assert_eq!([setup.read(starved), setup.read(dependent)], [Err(ErrorKind::Memory); 2]);
    assert_eq!(
        setup.context.array_reduce(&mut [0f32], dependent, Operation::Sum, Rect::ALL).unwrap_err().kind(),
        ErrorKind::Memory
    );
    assert_eq!(setup.read(setup.bystander), Ok(CELLS));

    setup.context.array_put(starved, &CELLS[..2], Rect::new(0, 0, 2, 1)).unwrap();
    assert_eq!(setup.read(starved), Err(ErrorKind::Memory));
    setup.context.array_put(starved, &CELLS, Rect::ALL).unwrap();
    setup.double(dependent, starved);
    assert_eq!(setup.read(dependent), Ok([2.0, 4.0, 6.0, 8.0]));
}

#[test]
fn an_in_place_call_with_no_memory_for_its_scratch_fails_the_read() {
    let setup = Setup::new();
    let array = setup.array();
    setup.inject(true, glow::NO_ERROR);
    setup.double(array, array);
    setup.inject(false, glow::NO_ERROR);
    assert_eq!([setup.read(array), setup.read(setup.bystander)], [Err(ErrorKind::Memory), Ok(CELLS)]);
}

#[test]
fn an_array_that_fusion_did_not_store_is_computed_when_memory_runs_out() {
    let setup = Setup::with(Settings { fuse: Fusing::Always(0), ..Settings::default() });
    let (source, between, result) = (setup.array(), setup.array(), setup.array());
    setup.context.record().unwrap();
    setup.double(between, source);
    setup.double(result, between);
    setup.context.replay(setup.context.record_end().unwrap(), 8).unwrap();
    assert!(setup.context.explain(setup.double).unwrap().contains("\nfused with"));

    // The source cannot move to a fresh texture, so what depends on it must be computed first.
    setup.inject(true, glow::NO_ERROR);
    setup.double(source, result);
    setup.inject(false, glow::NO_ERROR);
    let times = |factor: f32| Ok(CELLS.map(|cell| factor * cell));
    assert_eq!([source, between, result].map(|array| setup.read(array)), [8.0, 2.0, 4.0].map(times));
}

#[test]
fn an_error_that_gl_reports_late_spoils_what_changed_since_the_last_check() {
    let setup = Setup::new();
    let changed = setup.array();
    setup.double(changed, setup.bystander);
    setup.inject(false, glow::OUT_OF_MEMORY);
    assert_eq!([setup.read(setup.bystander), setup.read(changed)], [Ok(CELLS), Err(ErrorKind::Memory)]);
}

#[test]
fn a_lost_device_fails_every_read_and_hangs_nothing() {
    let (setup, other) = (Setup::new(), Setup::new());
    let array = setup.array();
    setup.inject(false, glow::CONTEXT_LOST);
    // More than the queue holds.
    (0..10_000).for_each(|_| setup.double(array, setup.bystander));
    let download = setup.context.array_get_async(vec![0u8; 16], array, Rect::ALL).unwrap();
    assert_eq!(download.wait().unwrap_err().kind(), ErrorKind::Device);
    assert_eq!(
        [setup.read(array), setup.read(setup.bystander), setup.read(setup.array())],
        [Err(ErrorKind::Device); 3]
    );
    assert_eq!(setup.context.finish().unwrap_err().kind(), ErrorKind::Device);
    assert_eq!(setup.context.timer_stop().unwrap_err().kind(), ErrorKind::Device);
    drop(setup);
    assert_eq!(other.read(other.bystander), Ok(CELLS));
}

#[test]
fn a_compute_shader_that_does_not_link_runs_as_a_fragment_shader() {
    let mut setup = Setup::new();
    let kernel = (*setup.context.kernel(setup.double).unwrap()).clone();
    let mut compiled = setup.context.recipe.compile(kernel).unwrap();
    compiled.spoil();
    setup.double = setup.context.install(compiled, crate::cache::Key::of(&()), false).unwrap();
    setup.double(setup.bystander, setup.bystander);
    assert_eq!(setup.read(setup.bystander), Ok(CELLS.map(|cell| 2.0 * cell)));
    assert!(setup.context.explain(setup.double).unwrap().starts_with("path: fragment\nwhy: the driver cannot link"));
}

#[test]
fn a_sort_or_an_fft_with_no_memory_fails_at_once_and_changes_nothing() {
    let (setup, cells) = (Setup::new(), [4f32, 3.0, 2.0, 1.0]);
    let context = &setup.context;
    let keys = context.array_init(CellType::FLOAT, &cells, 2, 2).unwrap();
    let complex = context.array_init(CellType::of(Scalar::Float, 2), &cells, 2, 1).unwrap();
    let both = || [context.array_sort(keys, None), context.array_fft(complex, complex, Axes::ALL, Direction::Forward)];
    setup.inject(true, glow::NO_ERROR);
    assert_eq!(both().map(|outcome| outcome.unwrap_err().kind()), [ErrorKind::Memory; 2]);
    setup.inject(false, glow::NO_ERROR);
    assert_eq!([keys, complex].map(|array| setup.read(array)), [Ok(cells); 2]);
    both().into_iter().for_each(Result::unwrap);
    assert_eq!([keys, complex].map(|array| setup.read(array)), [Ok(CELLS), Ok([6.0, 4.0, 2.0, 2.0])]);
}

#[test]
fn a_failure_spreads_through_a_sort_and_a_buffer_until_that_is_cleared() {
    let setup = Setup::new();
    let (context, values, copy) = (&setup.context, setup.array(), setup.array());
    let buffer = context.buffer_init(None, &CELLS).unwrap();
    setup.inject(true, glow::NO_ERROR);
    let starved = setup.array();
    setup.inject(false, glow::NO_ERROR);
    context.array_sort(starved, Some(values)).unwrap();
    context.array_to_buffer(buffer, 0, values).unwrap();
    context.array_from_buffer(copy, buffer, 0).unwrap();
    assert_eq!([starved, values, copy].map(|array| setup.read(array)), [Err(ErrorKind::Memory); 3]);
    context.buffer_clear(buffer).unwrap();
    context.array_from_buffer(copy, buffer, 0).unwrap();
    assert_eq!(setup.read(copy), Ok([0.0; 4]));
}
