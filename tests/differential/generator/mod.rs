//! Random shaders that always end, round nothing and leave nothing undefined.
//!
//! Expressions have no side effects, so their order does not matter. Statements fold what they
//! compute into the global `trace`, and `trace` goes into the output, so a wrong step shows.

mod expression;
mod statement;

use fastrand::Rng;
use gpcogl::Scalar;

use crate::types::Vector;

/// The inputs and constants of every shader, after the output and `a`, which has the output's type.
const BINDINGS: &str = "f:vec3 i:ivec2@W,H|W,H|23,9 u:uint:2d@31,H|W,17 \
    n:int=3|5|0 m:int=-2|1|4 k:float=1.5|-2.25|4 salt:uint=2654435769|7";

/// No int or float variable is ever larger than this in magnitude.
const VARIABLE_LIMIT: u64 = 1 << 12;

const SCALARS: [Scalar; 3] = [Scalar::Float, Scalar::Int, Scalar::Uint];

/// What a value is meant to depend on. This only steers the choice of operands: a variable that is
/// assigned under a divergent branch varies whatever it was meant to do, and the library has to
/// find that out.
#[derive(Clone, Copy, PartialEq)]
enum Varies {
    Never,
    WithX,
    WithY,
    Freely,
}

impl Varies {
    fn admits(self, operand: Self) -> bool {
        self == Self::Freely || operand == Self::Never || operand == self
    }
}

#[derive(Clone)]
struct Variable {
    name: String,
    scalar: Scalar,
    form: Form,
    varies: Varies,
    /// The largest magnitude that it can have.
    bound: u64,
    is_writable: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Single,
    Vector,
    Array,
}

impl Variable {
    fn read_only(name: &str, scalar: Scalar, varies: Varies, bound: u64) -> Self {
        Self { name: name.into(), scalar, form: Form::Single, varies, bound, is_writable: false }
    }

    fn writable(name: &str, scalar: Scalar, varies: Varies) -> Self {
        Self { is_writable: true, ..Self::read_only(name, scalar, varies, VARIABLE_LIMIT) }
    }
}

/// A helper function: `result name(argument x, inout int y)`.
#[derive(Clone)]
struct Helper {
    name: String,
    result: Scalar,
    argument: Scalar,
}

struct Generator {
    rng: Rng,
    output: Vector,
    scope: Vec<Variable>,
    helpers: Vec<Helper>,
    /// What the function being written returns; `None` in `main`.
    result: Option<Scalar>,
    /// Whether what is being written may read the inputs. In most shaders only what goes straight
    /// into `trace` does, since loops that end on data rule out several cells per invocation.
    may_read: bool,
    names_used: usize,
    text: String,
    indent: usize,
}

/// The case for a seed, in the corpus's format.
pub fn random_case(seed: u64) -> String {
    let mut rng = Rng::with_seed(seed);
    let cells: Vec<_> = Vector::all().collect();
    let output = cells[rng.usize(..cells.len())];
    let mut generator = Generator {
        rng,
        output,
        scope: vec![
            Variable::read_only("n", Scalar::Int, Varies::Never, 5),
            Variable::read_only("m", Scalar::Int, Varies::Never, 4),
            Variable::read_only("k", Scalar::Float, Varies::Never, 4),
            Variable::read_only("salt", Scalar::Uint, Varies::Never, 0),
            Variable::read_only("CELL.x", Scalar::Int, Varies::WithX, VARIABLE_LIMIT),
            Variable::read_only("CELL.y", Scalar::Int, Varies::WithY, VARIABLE_LIMIT),
            Variable::read_only("XY.x", Scalar::Float, Varies::WithX, VARIABLE_LIMIT),
            Variable::read_only("XY.y", Scalar::Float, Varies::WithY, VARIABLE_LIMIT),
        ],
        helpers: Vec::new(),
        result: None,
        may_read: seed.is_multiple_of(3),
        names_used: 0,
        text: "uint trace = 1u;\n".into(),
        indent: 0,
    };
    for _ in 0..generator.rng.usize(..3) {
        generator.helper();
    }
    generator.main();
    let version = generator.pick(&["140", "330", "450"]);
    format!("\n== seed_{seed} {version} o:{output} a:{output} {BINDINGS}\n{}", generator.text)
}

impl Generator {
    fn helper(&mut self) {
        let helper =
            Helper { name: self.fresh_name("helper"), result: self.pick(&SCALARS), argument: self.pick(&SCALARS) };
        let (result, argument) = (type_name(helper.result, 1), type_name(helper.argument, 1));
        self.result = Some(helper.result);
        let head = format!("{result} {}({argument} x, inout int y)", helper.name);
        self.block(&head, |this| {
            this.scope.push(Variable::writable("x", helper.argument, Varies::Freely));
            this.scope.push(Variable::writable("y", Scalar::Int, Varies::Freely));
            this.function_body(2);
        });
        self.helpers.push(helper);
    }

    fn main(&mut self) {
        self.result = None;
        self.block("void main()", |this| this.function_body(3));
    }

    fn line(&mut self, line: &str) {
        self.text += &format!("{}{line}\n", "    ".repeat(self.indent));
    }

    /// Writes `head { ... }`. What `body` declares goes out of scope at the brace.
    fn block(&mut self, head: &str, body: impl FnOnce(&mut Self)) {
        let outer_variables = self.scope.len();
        self.line(&format!("{head} {{"));
        self.indent += 1;
        body(self);
        self.indent -= 1;
        self.line("}");
        self.scope.truncate(outer_variables);
    }

    fn fresh_name(&mut self, stem: &str) -> String {
        self.names_used += 1;
        format!("{stem}{}", self.names_used)
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    fn pick_varies(&mut self) -> Varies {
        use Varies::*;
        self.pick(&[Never, Never, WithX, WithY, Freely, Freely])
    }

    /// A variable in scope that passes the test. Of two draws the later one wins, which favours
    /// locals and loop counters over the constants.
    fn pick_variable(&mut self, test: impl Fn(&Variable) -> bool) -> Option<Variable> {
        let found: Vec<_> = self.scope.iter().filter(|variable| test(variable)).collect();
        let first = self.rng.choice(0..found.len())?;
        Some(found[first.max(self.rng.usize(..found.len()))].clone())
    }
}

fn type_name(scalar: Scalar, components: usize) -> String {
    Vector { scalar, components }.to_string()
}
