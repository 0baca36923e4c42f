//! SPIR-V whose arms share blocks, which no GLSL gives.

use gpcogl::{Builder, CellType, Context, Rect, Scalar, Settings};
use spirv_tools::assembler::Assembler;

/// Copying the shared blocks would double the code with each.
const LEVELS: u32 = 40;
const SIDE: u32 = 16;

/// Each level is a selection with two joins, `a` and `b`. The next level lies in its shared tail.
fn level(k: u32) -> String {
    let (next, first, second) = (k + 1, k % 8, (k * 3 + 1) % 8);
    format!(
        "%head{k} = OpLabel  OpSelectionMerge %merge{k} None  OpBranchConditional %has{first} %arm{k} %a{k}
        %arm{k} = OpLabel  %tripled{k} = OpIMul %uint %v{k} %three  OpBranchConditional %has{second} %a{k} %side{k}
        %side{k} = OpLabel  %flipped{k} = OpNot %uint %tripled{k}  OpBranch %b{k}
        %a{k} = OpLabel  %met{k} = OpPhi %uint %v{k} %head{k} %tripled{k} %arm{k}
        %sum{k} = OpIAdd %uint %met{k} %cell  OpBranch %b{k}
        %b{k} = OpLabel  %v{next} = OpPhi %uint %flipped{k} %side{k} %sum{k} %a{k}  OpBranch %head{next}\n"
    )
}

fn expected(cell: u32) -> u32 {
    let has = |bit: u32| cell >> (bit % 8) & 1 == 1;
    (0..LEVELS).fold(cell, |v, k| match (has(k), has(k * 3 + 1)) {
        (false, _) => v.wrapping_add(cell),
        (true, true) => v.wrapping_mul(3).wrapping_add(cell),
        (true, false) => !v.wrapping_mul(3),
    })
}

fn module() -> Vec<u8> {
    let masks: String = (0..8).map(|bit| format!("%mask{bit} = OpConstant %uint {}\n", 1 << bit)).collect();
    let bits: String = (0..8)
        .map(|n| format!("%bit{n} = OpBitwiseAnd %uint %cell %mask{n}  %has{n} = OpIEqual %bool %bit{n} %mask{n}\n"))
        .collect();
    let levels: String = (0..LEVELS).map(level).collect();
    let merges: String = (0..LEVELS).rev().map(|k| format!("OpBranch %merge{k}  %merge{k} = OpLabel\n")).collect();
    let text = format!(
        "OpCapability Shader  OpMemoryModel Logical GLSL450  OpEntryPoint Fragment %main \"main\" %o %place
        OpExecutionMode %main OriginUpperLeft  OpDecorate %o Location 0  OpDecorate %place BuiltIn FragCoord
        %void = OpTypeVoid  %function = OpTypeFunction %void  %bool = OpTypeBool  %uint = OpTypeInt 32 0
        %float = OpTypeFloat 32  %vec4 = OpTypeVector %float 4  %uvec4 = OpTypeVector %uint 4
        %output = OpTypePointer Output %uint  %o = OpVariable %output Output
        %input = OpTypePointer Input %vec4  %place = OpVariable %input Input
        %three = OpConstant %uint 3  %side = OpConstant %uint {SIDE}  {masks}
        %main = OpFunction %void None %function  %start = OpLabel
        %centre = OpLoad %vec4 %place  %whole = OpConvertFToU %uvec4 %centre
        %x = OpCompositeExtract %uint %whole 0  %y = OpCompositeExtract %uint %whole 1
        %row = OpIMul %uint %y %side  %cell = OpIAdd %uint %row %x  %v0 = OpCopyObject %uint %cell
        {bits}  OpBranch %head0  {levels}  %head{LEVELS} = OpLabel  {merges}
        OpStore %o %v{LEVELS}  OpReturn  OpFunctionEnd"
    );
    let assembler = spirv_tools::assembler::create(Some(spirv_tools::TargetEnv::Universal_1_0));
    assembler.assemble(&text, Default::default()).unwrap().as_bytes().into()
}

#[test]
fn each_path_through_shared_blocks_gives_its_own_value() {
    let context = Context::new(Settings::from_env()).unwrap();
    let program = Builder::new().binary(&module()).unwrap().build(&context).unwrap();
    let array = context.array_create(CellType::new(Scalar::Uint, 1).unwrap(), SIDE, SIDE).unwrap();
    context.compute(program, Some(array), Rect::ALL, []).unwrap();
    let mut cells = vec![0u32; (SIDE * SIDE) as usize];
    context.array_get(&mut cells, array, Rect::ALL).unwrap();
    assert_eq!(cells, (0..SIDE * SIDE).map(expected).collect::<Vec<_>>());
}
