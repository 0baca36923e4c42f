//! Two kernels that the compiler has joined give the bits of the two calls.

use crate::cache::Key;
use crate::compiler::Kernel;
use crate::os::thread::Task;
use crate::{ArrayId, CellType, Context, ErrorKind, ProgramId, Rect, Result, Settings};

const SIDES: (u32, u32) = (37, 23);
const CELLS: usize = (SIDES.0 * SIDES.1) as usize;

struct Setup {
    context: Context,
    source: ArrayId,
}

impl Setup {
    fn new() -> Self {
        let context = Context::new(Settings { cache: false, ..Settings::from_env() }).unwrap();
        let cells: Vec<f32> = (0..CELLS).map(|cell| (cell as f32 * 0.37).sin() * 40.0).collect();
        let source = context.array_init(CellType::FLOAT, &cells, SIDES.0, SIDES.1).unwrap();
        Self { context, source }
    }

    fn compile(&self, declarations: &str, body: &str) -> ProgramId {
        let text = format!("#version 430\n#define XY gl_FragCoord.xy\n{declarations} void main() {{ {body} }}");
        self.context.compile(text).unwrap()
    }

    /// The first output of `first` passes to the first input of `next`, as an array of one float would.
    fn join(&self, first: ProgramId, next: ProgramId) -> Result<ProgramId> {
        let [first, next] = [first, next].map(|id| self.context.lock().unwrap().ledger.programs[&id].kernel.clone());
        let recipe = self.context.recipe.clone();
        let compiled = Task::run(move || recipe.compile(Kernel::joined(&first, 0, CellType::FLOAT, &next, 0)?))?;
        let key = Key::of(&compiled.kernel);
        self.context.install(compiled, key, true)
    }

    fn run<const N: usize>(&self, program: ProgramId, inputs: [(&str, ArrayId); N]) -> ArrayId {
        let result = self.context.array_create(CellType::FLOAT, SIDES.0, SIDES.1).unwrap();
        let arguments = inputs.map(|(name, array)| (name, array.into()));
        self.context.compute(program, Some(result), Rect::ALL, arguments).unwrap();
        result
    }

    fn bits(&self, array: ArrayId) -> Vec<u32> {
        let mut cells = vec![0f32; CELLS];
        self.context.array_get(&mut cells, array, Rect::ALL).unwrap();
        cells.into_iter().map(f32::to_bits).collect()
    }

    fn stencil(&self) -> ProgramId {
        let body = "for (int i = -1; i <= 1; i++) o += texture(a, XY + vec2(i, 1)).x; o *= k;";
        self.compile("uniform sampler2DRect a; uniform float k = 0.3; out float o;", body)
    }
}

#[test]
fn three_joined_kernels_give_the_bits_of_three_calls() {
    let setup = Setup::new();
    let (stencil, source) = (setup.stencil(), setup.source);
    // A sum straight after the product that ends the stencil would be fused with it, if nothing kept them apart.
    let sum = setup.compile(
        "uniform sampler2DRect b, c; uniform float shift = 7.1; out float p;",
        "vec4 fed = texture(b, XY); p = fed.x + texture(c, XY - 1.0).x + shift * fed.w + fed.y;",
    );
    let root = setup.compile("uniform sampler2DRect d; out float q;", "q = sqrt(texelFetch(d, ivec2(XY)).x) + XY.y;");

    let summed = setup.run(sum, [("b", setup.run(stencil, [("a", source)])), ("c", source)]);
    let expected = setup.bits(setup.run(root, [("d", summed)]));
    assert!(expected.iter().collect::<std::collections::BTreeSet<_>>().len() > CELLS / 4);

    let pair = setup.join(stencil, sum).unwrap();
    assert_eq!(setup.bits(setup.run(pair, [("a", source), ("c", source)])), setup.bits(summed));
    for all in [setup.join(pair, root), setup.join(stencil, setup.join(sum, root).unwrap())] {
        assert_eq!(setup.bits(setup.run(all.unwrap(), [("a", source), ("c", source)])), expected);
    }
}

#[test]
fn a_kernel_that_needs_the_whole_array_is_not_joined() {
    let setup = Setup::new();
    let refusals = [
        ("p = texture(b, XY + 1.0).x;", "'b' is read at"),
        ("p = texture(b, XY).x * textureSize(b).x;", "the size or the levels of 'b'"),
        ("p = texture(b, XY).x; if (p < 0.0) discard;", "discards"),
    ];
    for (body, reason) in refusals {
        let next = setup.compile("uniform sampler2DRect b; out float p;", body);
        let error = setup.join(setup.stencil(), next).unwrap_err();
        assert!(error.kind() == ErrorKind::Unsupported && error.to_string().contains(reason), "{body}: {error}");
    }
}
