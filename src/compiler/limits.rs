//! The limits on what the compiler takes. They keep its C++ parts within their stack, and quick.

pub(crate) use crate::id::BINDINGS;

/// Bytes of one text or file, or of one SPIR-V module.
pub(crate) const SOURCE_BYTES: usize = 4 << 20;
/// Bytes of all texts, and of all that their macros and includes expand to on the way.
pub(crate) const EXPANDED_BYTES: usize = 8 << 20;
/// Operators in one expression. A long sum is a deep tree to the parser. The items of a list are counted apart.
pub(crate) const EXPRESSION_OPERATORS: usize = 20_000;
/// Members of one struct, with those of its members. An array counts once.
pub(crate) const STRUCT_MEMBERS: usize = 16_384;
/// Components of all local and global arrays of one cell. llvmpipe keeps them on a thread's stack.
pub(crate) const VARIABLE_WORDS: u32 = 1 << 16;
/// Elements of the arrays and structs that a text copies whole, over all its copies.
pub(crate) const COPIED_ELEMENTS: usize = 1 << 21;
/// Components of the large ones that it compares whole with no loop. From buffers, llvmpipe takes 4 s for these, and a
/// minute for four times as many.
pub(crate) const COMPARED_COMPONENTS: usize = 256;
/// Statements inside one another, with each `else if`. Far fewer already pass [`NESTING`].
pub(crate) const OPEN_STATEMENTS: usize = 16 * NESTING;
/// Functions of one name.
pub(crate) const OVERLOADS: usize = 1024;
/// `gl_MaxDrawBuffers`.
pub(crate) const DRAW_BUFFERS: i32 = 8;
/// From `gl_MinProgramTexelOffset` to `gl_MaxProgramTexelOffset`.
pub(crate) const TEXEL_OFFSETS: std::ops::RangeInclusive<i32> = -32..=31;
/// Brackets of any kind inside one another, and branches or loops inside one another.
pub(crate) const NESTING: usize = 256;
/// Files that include one another.
pub(crate) const INCLUDE_DEPTH: usize = 64;
/// SPIR-V instructions once every call is inlined.
pub(crate) const INLINED_INSTRUCTIONS: usize = 1_000_000;
/// Functions that a text defines. glslang takes time that grows with their square.
pub(crate) const FUNCTIONS: usize = 6_000;
/// Pairs of a function and another that it calls, for the same reason.
pub(crate) const CALL_PAIRS: usize = 6_000;
/// Components of all constants together.
pub(crate) const PARAMETER_WORDS: usize = 1 << 16;
/// Inputs that a kernel reads, and outputs that it declares.
pub(crate) const INPUTS_AND_OUTPUTS: usize = 32;
