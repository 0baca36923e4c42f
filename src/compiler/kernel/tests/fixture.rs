//! Compiles a body for `main`, and stops where a test wants to look.

use crate::cell::Edge;
use crate::compiler::codegen::Selected;
use crate::compiler::ir::{self, Legend};
use crate::compiler::kernel::{Kernel, Request};
use crate::compiler::lower::{PASSES, Reporting};
use crate::compiler::target::{Known, Linkage, StateAccess, Target};
use crate::compiler::{Input, Job, Options, Source, Unit, Variant};

const HEAD: &str = "#version 450
    #extension GL_EXT_shader_atomic_float : enable
    #define XY gl_FragCoord.xy
    #define A(i, j) texture(a, XY + vec2(i, j)).x
    uniform sampler2DRect a;
    uniform int n;
    uniform float k;
    layout(std430, binding = 3) buffer B { float total, big[999], twin[999], rest[]; };
    layout(binding = 9) uniform atomic_uint counter;
    out float o;
";

pub(super) struct Case {
    pub(super) kernel: Kernel,
    pub(super) target: Target,
    pub(super) known: Known,
    linkage: Linkage,
}

/// `code` is the body of `main`, unless it has a `main`.
pub(super) fn case(code: &str) -> Case {
    let text =
        if code.contains("main()") { format!("{HEAD}{code}") } else { format!("{HEAD}void main() {{ {code} }}") };
    let options = Options::default();
    let unit = Unit::new(vec![Source::new("shader", text.as_bytes()).unwrap()], &options).unwrap();
    let kernel = Job { input: Input::Text(unit), options }.kernel().unwrap();
    let (state, max_nesting) = (Some(StateAccess::Storage), usize::MAX);
    let target = Target { glsl: 450, state, max_nesting, ..Target::default() };
    Case { linkage: Linkage::usual(&kernel.interface), kernel, target, known: Known::default() }
}

impl Case {
    pub(super) fn with(mut self, change: impl FnOnce(&mut Self)) -> Self {
        change(&mut self);
        self
    }

    pub(super) fn with_edge(self, edge: Edge) -> Self {
        self.with(|case| case.linkage.set_edge(0, edge))
    }

    fn request(&self, variant: Variant) -> Request<'_> {
        Request { target: &self.target, linkage: self.linkage, variant, known: &self.known, is_probe: false }
    }

    pub(super) fn routine(&self) -> Text {
        Text(self.kernel.print().unwrap())
    }

    /// The tree after the lowering pass with this name.
    pub(super) fn after(&self, pass: &str) -> Text {
        let passes = &PASSES[..=PASSES.iter().position(|(name, _)| *name == pass).unwrap()];
        let reporting =
            Reporting { is_checked: self.kernel.is_checked, checks_loops: self.target.cuts_loops, is_probe: false };
        let mut routine = self.kernel.lowered(&self.request(Variant::FRAGMENT), reporting, passes).unwrap();
        ir::remove_dead_code(&mut routine.block, routine.body.results(false));
        Text(ir::print(&routine.block, &routine.module, &routine.legend(&self.kernel.interface)))
    }

    pub(super) fn scheduled(&self, variant: Variant) -> Text {
        let scheduled = self.kernel.scheduled(&self.request(variant)).unwrap();
        Text(ir::print(&scheduled.block, &scheduled.module, &Legend::default()))
    }

    pub(super) fn refusal(&self, variant: Variant) -> String {
        self.kernel.scheduled(&self.request(variant)).err().expect("it is refused").to_string()
    }

    pub(super) fn selected(&self, variant: Variant) -> Text {
        let scheduled = self.kernel.scheduled(&self.request(variant)).unwrap();
        let (code, gatherable) = ((scheduled.block, scheduled.module), self.known.gatherable);
        let selected = Selected::new(code, &self.kernel.interface, &self.target, variant.0, gatherable).unwrap();
        Text(ir::print(&selected.block, &selected.module, &Legend::default()))
    }
}

pub(super) struct Text(pub(super) String);

impl Text {
    /// Asserts how often each piece of text appears.
    #[track_caller]
    pub(super) fn has<const N: usize>(&self, counts: [(&str, usize); N]) {
        assert_eq!(counts.map(|(piece, _)| (piece, self.0.matches(piece).count())), counts, "in\n{}", self.0);
    }
}
