//! Each fault that the fuzzer has found, in its smallest form.

use gpcogl::Builder;
use gpcogl::ErrorKind::*;
use spirv_tools::assembler::Assembler;

use crate::campaign::judge_with_patience;
use crate::oracle::Input;
use crate::oracle::Verdict::{self, *};

/// Options, a shader that follows [`GLSL_START`], and the verdict.
#[rustfmt::skip]
const SOURCES: &[(&str, &str, Verdict)] = &[
    // An option that no shell could quote.
    ("-Ia\0b", "void main() {}", Refused(Argument)),
    // One that would be taken for `-I` with no value.
    ("-I =", "void main() {}", Accepted),
    // glslang reserves a binding for each element.
    ("", "uniform sampler2D a[2147483647]; void main() { o = texture(a[1], vec2(0)).x; }", Refused(Limit)),
    // It compares and copies element by element.
    ("", "void main() { float a[200000000], b[200000000]; o = float(a == b); }", Refused(Limit)),
    ("", "buffer B { float b[200000000]; }; void main() { float a[200000000] = b; o = a[1]; }", Refused(Limit)),
    ("", "void main() { float a[20000 * 10000], b[20000 * 10000]; o = float(a != b); }", Refused(Limit)),
    ("", "const int S = 1 << 13, N = (S + 0x2) * int(S); void main() { float[N] a, b; o = float((a) == (b)); }", Refused(Limit)),
    ("", "void main() { float a[2][9000][9000]; o = float(a[0] == a[1]); }", Refused(Limit)),
    ("", "struct S { float x[20000]; }; struct T { S s[9000]; } a, b; void main() { o = float(a == b); }", Refused(Limit)),
    ("", "precision highp float;
    buffer B { float x[200000000]; } b;
    float f(float y[200000000]) { return y[1]; }
    void main() { o = f(b.x); }", Refused(Limit)),
    // Huge arrays that are used only in part, and other things with their names.
    ("", "struct S { float binding, w[2]; };
    buffer B { S s[100000]; float binding[100000], p[100000]; };
    layout(binding = 1) buffer C { float c; };
    float f(float p) { return p; }
    void main() {
        S t = s[1];
        float w[2] = (s)[2].w;
        { float a = f(1.0), s = 2.0; o = s; }
        o += t.binding + f(w[1]) + float(s.length()) + binding[1] + c;
    }", Accepted),
    // It takes a list of samplers for a texture and a sampler to combine.
    ("", "uniform sampler2D a; void main() { sampler2D s[] = {a}; }", Refused(Compile)),
    ("", "uniform isampler2D a; struct S { isampler2D[1] s; }; void main() { S t, u = {{a}}; }", Refused(Compile)),
    // It takes a sampler in a uvec2 for a bindless handle.
    ("", "uniform sampler2D a; void main() { o = float(uvec2(a, 1).x); }", Refused(Compile)),
    ("", "struct S { sampler2D a[2]; }; uniform S s; void main() { o = float(uvec2((s).a[1]).x); }", Refused(Compile)),
    ("", "struct S { float k; sampler2D a; }; uniform S s; uniform sampler2D b[2];
    void main() { o = float(uvec2(textureSize(b[0], 0)).x + uvec2(s.k, b.length()).y); }", Accepted),
    // Parameters and loop variables hide a name only in their own statement.
    ("", "uniform sampler2D a; float f(float a); float f(float a) { return a; }
    void main() { for (int a = 0; a < 2; a++) if (a > 0) o = 1.0; else o = float(uvec2(a).x); o = float(uvec2(a, 1).x); }", Refused(Compile)),
    ("", "uniform sampler2D a; uniform uint size; float f(sampler2D size) { return texture(size, vec2(0)).x; }
    void main() { for (int a = 0; a < 2; a++) if (a > 0) o = 1.0; else o = float(uvec2(a).x); o += f(a) + float(uvec2(size).x); }", Accepted),
    ("", "buffer B { float data[100000]; }; void main() { struct data { float a; }; data s = data(1.0); o = s.a; }", Accepted),
    // It takes an array for a second declaration of the block with its name.
    ("", "uniform B { float g; } b; uniform float B[2]; void main() {}", Refused(Compile)),
    ("", "uniform B { float g; }; float f(float B[2]) { return B[0]; } void main() { float B[2] = float[](g, g); o = f(B); }", Accepted),
    // It looks up the text of the end of its input.
    ("", "#define F(x, y) x ## y\nvoid main() { o = F(+) 1.0; }", Refused(Compile)),
    ("", "#define F(y) + ## y\nvoid main() { o = F() 1.0; }", Refused(Compile)),
    ("", "#define F(x, y) x ## y\nvoid main() { o = 1.0; o F(+, =) 1.0; }", Accepted),
    ("", "#define A\n#define B\n#define V(n, s) 1.0 + n ## s\nvoid main() { float AB = 1.0; o = V(A, B); }", Accepted),
    ("'-DF(x, y)=+ ## y'", "#ifndef F\n#define F(x) x\n#endif\nvoid main() { o = F(3); }", Refused(Compile)),
    // It warns of `precise` at a place that it has not set.
    ("", "#extension all : warn\nlayout(location = 1) precise out float p; void main() { p = o = 1.0; }", Accepted),
    ("", "#extension GL_ARB_gpu_shader5 : warn\nvoid main() { precise float x = 1.0; o = x; }", Accepted),
    // Each turn of an attempt to unroll makes an attempt on the loop inside.
    ("", "void main() {
        float v[4];
        for (int i = 0; i < 1000; i++) for (int j = 0; j < 1000; j++) for (int k = 0; k < 1000; k++) v[k & 3] += 1.0;
        o = v[0];
    }", Accepted),
    // A constant index that glslang cannot see to be out of range.
    ("", "layout(constant_id = 0) const int N = 3; void main() { vec2 v = gl_FragCoord.xy; o = v[N]; }", Accepted),
    // SPIRV-Cross writes GLSL that does not compile.
    ("-O0", "bool stop() { discard; return true; } void main() { o = float(stop()); }", Accepted),
    ("-O0", "flat float x; void main() { x = gl_FragCoord.x; o = x; }", Accepted),
];

const GLSL_START: &str = "#version 450\nout float o;\n";

/// The decorations, globals and code that complete [`module`], and the verdict.
#[rustfmt::skip]
const MODULES: &[([&str; 3], Verdict)] = &[
    // A constant index outside a vector.
    (["", "%four = OpConstant %int 4  %part = OpTypePointer Output %float",
        "%p = OpAccessChain %part %o %four  %x = OpLoad %float %p  OpStore %p %x"], Accepted),
    // An undefined sampler, which GLSL cannot declare.
    (["", "%image = OpTypeImage %float 2D 0 0 0 1 Unknown  %sampler = OpTypeSampledImage %image  %s = OpUndef %sampler",
        "%at = OpLoad %vec4 %o  %x = OpImageSampleImplicitLod %vec4 %s %at  OpStore %o %x"], Refused(Unsupported)),
    // An annotation with no operand.
    (["OpDecorate %group RelaxedPrecision  %group = OpDecorationGroup  OpGroupDecorate %group %o", "", ""], Accepted),
    // Many parts with no components.
    (["", "%n = OpConstant %int 2000000000  %empty = OpTypeStruct  %array = OpTypeArray %empty %n
        %uniform = OpTypePointer UniformConstant %array  %u = OpVariable %uniform UniformConstant", ""], Refused(Limit)),
    // SPIRV-Cross spells a null out.
    (["", "%n = OpConstant %int 2000000000  %array = OpTypeArray %vec4 %n  %null = OpConstantNull %array",
        "%x = OpCompositeExtract %vec4 %null 5  OpStore %o %x"], Refused(Limit)),
    // A built-in of the wrong type.
    (["OpDecorate %in BuiltIn SampleMask", "", "%x = OpLoad %int %in"], Refused(Unsupported)),
];

fn module([decorations, globals, code]: [&str; 3]) -> Vec<u8> {
    let text = format!(
        "OpCapability Shader  OpMemoryModel Logical GLSL450  OpEntryPoint Fragment %main \"main\" %o %in
        OpExecutionMode %main OriginUpperLeft  OpDecorate %o Location 0  {decorations}
        %void = OpTypeVoid  %function = OpTypeFunction %void  %int = OpTypeInt 32 1  %float = OpTypeFloat 32
        %vec4 = OpTypeVector %float 4  %output = OpTypePointer Output %vec4  %o = OpVariable %output Output
        %input = OpTypePointer Input %int  %in = OpVariable %input Input  {globals}
        %main = OpFunction %void None %function  %start = OpLabel  {code}  OpReturn  OpFunctionEnd"
    );
    let assembler = spirv_tools::assembler::create(Some(spirv_tools::TargetEnv::Universal_1_0));
    assembler.assemble(&text, Default::default()).unwrap().as_bytes().into()
}

fn check(options: &str, shader: Vec<u8>, expected: Verdict, name: &str) {
    assert_eq!(judge_with_patience(Input { options: options.into(), shader }, name), Ok(expected), "{name}");
}

#[test]
fn in_source() {
    for &(options, text, verdict) in SOURCES {
        check(options, format!("{GLSL_START}{text}").into(), verdict, text);
    }
}

#[test]
fn in_modules() {
    for &(parts, verdict) in MODULES {
        check("", module(parts), verdict, &parts.join(" "));
    }
}

#[test]
fn an_assigned_uniform_location_is_not_one_that_the_shader_gave() {
    let text = "uniform float a; layout(location = 0) uniform float b; void main() { o = a + b; }";
    let resources = Builder::new().source(format!("{GLSL_START}{text}")).unwrap().resources().unwrap();
    let location = |name| resources.iter().find(|resource| resource.name == name).unwrap().location;
    assert_eq!((location("a"), location("b")), (1, 0));
}

#[test]
fn a_struct_that_doubles_at_each_level_is_kept_from_the_validator() {
    let levels: String = (0..40).map(|n| format!("  %s{} = OpTypeStruct %s{n} %s{n}", n + 1)).collect();
    check("", module(["", &format!("%s0 = OpTypeStruct %float{levels}"), ""]), Refused(Limit), "doubling structs");
}
