//! GLSL's built-in functions and variables, with the version that brought each function.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::overloads::{Parameter, Signature};
use super::types::{Shape, Type};
use crate::compiler::limits::DRAW_BUFFERS;
use crate::compiler::spirv::Number;

/// The desktop version, the names, the component types that `T` stands for, and the forms: a result and parameters.
///
/// | in a form | is |
/// | --- | --- |
/// | `T` | a scalar or a vector |
/// | `V`, `t` | a vector only, and one of its components |
/// | `B`, `I`, `U`, `F` | as long as `T`, of that component type |
/// | `M`, `W`, `R`, `Q` | a matrix with columns like `V`, its transpose, its row, and a square matrix |
/// | `3`, `4` | a vector of that length |
/// | `S`, `X`, `Z` | a 2D, a rectangle and a 3D sampler |
/// | `&` | before a parameter that is written |
#[rustfmt::skip]
const FUNCTIONS: &[(u32, &str, &str, &str)] = &[
    (110, "radians degrees sin cos tan asin acos atan exp log exp2 log2 dFdx dFdy fwidth", "f", "T T"),
    (110, "atan pow", "f", "T T T"),
    (110, "sqrt inversesqrt abs sign floor ceil fract normalize", "fd", "T T"),
    (110, "mod min max", "fd", "T T T, V V t"),
    (110, "clamp", "fd", "T T T T, V V t t"),
    (110, "mix", "fd", "T T T T, V V V t"),
    (110, "step", "fd", "T T T, V t V"),
    (110, "smoothstep", "fd", "T T T T, V t t V"),
    (110, "length", "fd", "t T"),
    (110, "distance dot", "fd", "t T T"),
    (110, "cross", "fd", "3 3 3"),
    (110, "faceforward", "fd", "T T T T"),
    (110, "reflect", "fd", "T T T"),
    (110, "refract", "fd", "T T T t"),
    (110, "matrixCompMult", "fd", "M M M"),
    (110, "lessThan lessThanEqual greaterThan greaterThanEqual", "fdiu", "B V V"),
    (110, "equal notEqual", "fdiub", "B V V"),
    (110, "any all", "b", "t V"),
    (110, "not", "b", "V V"),
    (120, "outerProduct", "fd", "M V R"),
    (120, "transpose", "fd", "W M"),
    (130, "sinh cosh tanh asinh acosh atanh", "f", "T T"),
    (130, "trunc round roundEven", "fd", "T T"),
    (130, "abs sign", "i", "T T"),
    (130, "min max", "iu", "T T T, V V t"),
    (130, "clamp", "iu", "T T T T, V V t t"),
    (130, "mix", "fd", "T T T B"),
    (130, "modf", "fd", "T T &T"),
    (130, "isnan isinf", "fd", "B T"),
    (130, "texture", "fiu", "4 S vec2, 4 S vec2 float, 4 X vec2, 4 Z vec3, 4 Z vec3 float"),
    (130, "textureProj", "fiu", "4 S vec3, 4 S vec4, 4 S vec3 float, 4 S vec4 float, 4 X vec3, 4 X vec4"),
    (130, "textureProj", "fiu", "4 Z vec4, 4 Z vec4 float"),
    (130, "textureLod", "fiu", "4 S vec2 float, 4 Z vec3 float"),
    (130, "textureOffset", "fiu", "4 S vec2 ivec2, 4 S vec2 ivec2 float, 4 X vec2 ivec2"),
    (130, "textureOffset", "fiu", "4 Z vec3 ivec3, 4 Z vec3 ivec3 float"),
    (130, "textureLodOffset", "fiu", "4 S vec2 float ivec2, 4 Z vec3 float ivec3"),
    (130, "textureGrad", "fiu", "4 S vec2 vec2 vec2, 4 X vec2 vec2 vec2, 4 Z vec3 vec3 vec3"),
    (130, "textureGradOffset", "fiu", "4 S vec2 vec2 vec2 ivec2, 4 X vec2 vec2 vec2 ivec2, 4 Z vec3 vec3 vec3 ivec3"),
    (130, "textureProjLod", "fiu", "4 S vec3 float, 4 S vec4 float, 4 Z vec4 float"),
    (130, "texelFetch", "fiu", "4 S ivec2 int, 4 X ivec2, 4 Z ivec3 int"),
    (130, "texelFetchOffset", "fiu", "4 S ivec2 int ivec2, 4 X ivec2 ivec2, 4 Z ivec3 int ivec3"),
    (130, "textureSize", "fiu", "ivec2 S int, ivec2 X, ivec3 Z int"),
    (140, "inverse", "fd", "Q Q"),
    (150, "determinant", "fd", "t Q"),
    (330, "floatBitsToInt", "f", "I T"),
    (330, "floatBitsToUint", "f", "U T"),
    (330, "intBitsToFloat", "i", "F T"),
    (330, "uintBitsToFloat", "u", "F T"),
    (400, "fma", "fd", "T T T T"),
    (400, "frexp", "fd", "T T &I"),
    (400, "ldexp", "fd", "T T I"),
    (400, "bitCount findLSB findMSB", "iu", "I T"),
    (400, "bitfieldReverse", "iu", "T T"),
    (400, "bitfieldExtract", "iu", "T T int int"),
    (400, "bitfieldInsert", "iu", "T T T int int"),
    (400, "uaddCarry usubBorrow", "u", "T T T &T"),
    (400, "umulExtended", "u", "void T T &T &T"),
    (400, "imulExtended", "i", "void T T &T &T"),
    (400, "packUnorm2x16 packSnorm2x16 packHalf2x16", "f", "uint vec2"),
    (400, "unpackUnorm2x16 unpackSnorm2x16 unpackHalf2x16", "f", "vec2 uint"),
    (400, "packUnorm4x8 packSnorm4x8", "f", "uint vec4"),
    (400, "unpackUnorm4x8 unpackSnorm4x8", "f", "vec4 uint"),
    (400, "packDouble2x32", "d", "double uvec2"),
    (400, "unpackDouble2x32", "d", "uvec2 double"),
    (400, "textureGather", "fiu", "4 S vec2, 4 S vec2 int, 4 X vec2, 4 X vec2 int"),
    (400, "textureGatherOffset", "fiu", "4 S vec2 ivec2, 4 S vec2 ivec2 int, 4 X vec2 ivec2, 4 X vec2 ivec2 int"),
    (420, "atomicCounter atomicCounterIncrement atomicCounterDecrement", "u", "uint atomic_uint"),
    (430, "atomicAdd atomicMin atomicMax atomicExchange", "fdiu", "t &t t"),
    (430, "atomicAnd atomicOr atomicXor", "iu", "t &t t"),
    (430, "atomicCompSwap", "iu", "t &t t t"),
    (450, "mix", "iub", "T T T B"),
    (450, "dFdxFine dFdyFine fwidthFine dFdxCoarse dFdyCoarse fwidthCoarse", "f", "T T"),
];

/// How the names of the other built-in functions start.
const FAMILIES: &[&str] = &["texture", "image", "atomic", "interpolateAt", "memoryBarrier", "subgroup"];

/// The rows of [`FUNCTIONS`] for each name.
static ROWS: LazyLock<FxHashMap<&str, Vec<usize>>> = LazyLock::new(|| {
    let mut rows = FxHashMap::<_, Vec<_>>::default();
    for (row, (_, names, ..)) in FUNCTIONS.iter().enumerate() {
        names.split(' ').for_each(|name| rows.entry(name).or_default().push(row));
    }
    rows
});

pub(super) fn may_be_function(name: &str) -> bool {
    ROWS.contains_key(name) || FAMILIES.iter().any(|family| name.starts_with(family))
}

pub(super) fn signatures(name: &str) -> Vec<Signature<'static>> {
    let mut signatures = Vec::new();
    for &(since, _, numbers, forms) in ROWS.get(name).into_iter().flatten().map(|&row| &FUNCTIONS[row]) {
        for (letter, form) in numbers.chars().flat_map(|letter| forms.split(", ").map(move |form| (letter, form))) {
            let has = |letters: &str| form.contains(|letter| letters.contains(letter));
            let rows = if has("VMQ") { 2..=4 } else { 1..=if has("T") { 4 } else { 1 } };
            let columns = if has("M") { 2..=4 } else { 1..=1 };
            for (rows, columns) in rows.flat_map(|rows| columns.clone().map(move |columns| (rows, columns))) {
                let shape = Shape { number: number_of(letter), rows, columns };
                let mut parameters = form.split(' ').map(|word| Parameter {
                    ty: instance(word.trim_start_matches('&'), shape),
                    is_written: word.starts_with('&'),
                });
                let result = parameters.next().expect("a form has a result").ty;
                let since = if letter == 'd' { since.max(400) } else { since };
                let parameters = parameters.collect();
                signatures.push(Signature { since: Some(since), is_of_prelude: false, result, parameters });
            }
        }
    }
    signatures
}

fn number_of(letter: char) -> Number {
    match letter.to_ascii_lowercase() {
        'b' => Number::Bool,
        'i' => Number::Int,
        'u' => Number::Uint,
        'f' => Number::Float,
        _ => Number::DOUBLE,
    }
}

/// The type that a word of a form stands for, where `M` is `shape`.
fn instance(word: &'static str, shape: Shape) -> Type<'static> {
    let Shape { number, rows, columns } = shape;
    let sampler =
        |names: [&'static str; 3]| Type::Opaque(names[number.scalar().map_or(0, |scalar| scalar.carrier() as usize)]);
    Type::Basic(match word {
        "T" | "V" => Shape::vector(number, rows),
        "t" => Shape::vector(number, 1),
        "3" => Shape::vector(number, 3),
        "4" => Shape::vector(number, 4),
        "B" | "I" | "U" | "F" => Shape::vector(number_of(word.as_bytes()[0].into()), rows),
        "M" => shape,
        "W" => Shape { number, rows: columns, columns: rows },
        "R" => Shape::vector(number, columns),
        "Q" => Shape { columns: rows, ..shape },
        "S" => return sampler(["sampler2D", "isampler2D", "usampler2D"]),
        "X" => return sampler(["sampler2DRect", "isampler2DRect", "usampler2DRect"]),
        "Z" => return sampler(["sampler3D", "isampler3D", "usampler3D"]),
        name => return Type::built_in(name),
    })
}

/// The type of a built-in variable.
pub(super) fn variable(name: &str) -> Type<'static> {
    let array = |element, length| Type::Array(Type::built_in(element).into(), length);
    match name {
        "gl_FragCoord" | "gl_FragColor" => Type::built_in("vec4"),
        "gl_FragData" => array("vec4", Some(DRAW_BUFFERS as usize)),
        "gl_TexCoord" => array("vec4", None),
        "gl_PointCoord" | "gl_SamplePosition" => Type::built_in("vec2"),
        "gl_FragDepth" => Type::built_in("float"),
        "gl_FrontFacing" | "gl_HelperInvocation" => Type::BOOL,
        "gl_SampleMask" | "gl_SampleMaskIn" => array("int", Some(1)),
        "gl_SampleID" | "gl_PrimitiveID" | "gl_Layer" | "gl_ViewportIndex" | "gl_NumSamples" => Type::INT,
        _ => Type::Unknown,
    }
}
