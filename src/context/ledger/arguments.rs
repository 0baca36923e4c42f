//! A call's named arguments, and what each name stands for in a shader.

use rustc_hash::FxHashMap;

use crate::cell::{CellType, Scalar};
use crate::compiler::Number;
use crate::compiler::interface::{Binding, Constant, Interface};
use crate::error::{Error, Result, bail, ensure, error};
use crate::id::{ArrayId, BufferId};

/// A message lists at most this many of a shader's names.
const LISTED_NAMES: usize = 40;

/// What a name is given in a call: an array, a buffer, or a constant of 1 to 4 components. Make one with `into()`.
#[derive(Clone, Copy, Debug)]
pub struct Value(pub(crate) Given);

#[derive(Clone, Copy, Debug)]
pub(crate) enum Given {
    Array(ArrayId),
    Buffer(BufferId),
    Constant(CellType, Words),
}

impl Given {
    pub(crate) fn kind(&self) -> &'static str {
        match self {
            Self::Array(_) => "an array",
            Self::Buffer(_) => "a buffer",
            Self::Constant(..) => "a constant",
        }
    }
}

/// Room for four doubles.
pub(crate) type Words = [u32; 8];

impl Value {
    /// A `double` or a `dvec`. There is no `From<f64>`, which would make a double of every float literal.
    pub fn doubles<const N: usize>(components: [f64; N]) -> Self {
        const { assert!(1 <= N && N <= 4, "a constant has 1 to 4 components") };
        Self::constant(CellType::of(Scalar::Double, N as u8), bytemuck::cast_slice(&components))
    }

    #[inline]
    pub(crate) fn constant(cell: CellType, bytes: &[u8]) -> Self {
        let (given, _) = bytes.as_chunks();
        let words = std::array::from_fn(|index| given.get(index).map_or(0, |&word| u32::from_ne_bytes(word)));
        Self(Given::Constant(cell, words))
    }
}

impl From<ArrayId> for Value {
    fn from(array: ArrayId) -> Self {
        Self(Given::Array(array))
    }
}

impl From<BufferId> for Value {
    fn from(buffer: BufferId) -> Self {
        Self(Given::Buffer(buffer))
    }
}

macro_rules! constants_from {
    ($($type:ty => $scalar:ident),*) => {$(
        impl<const N: usize> From<[$type; N]> for Value {
            fn from(components: [$type; N]) -> Self {
                const { assert!(1 <= N && N <= 4, "a constant has 1 to 4 components") };
                Self::constant(CellType::of(Scalar::$scalar, N as u8), bytemuck::cast_slice(&components))
            }
        }

        impl From<$type> for Value {
            fn from(value: $type) -> Self {
                [value].into()
            }
        }
    )*};
}

constants_from!(f32 => Float, i32 => Int, u32 => Uint);

/// What a name stands for. Each index is into the interface's list of that kind.
#[derive(Clone, Copy)]
pub(crate) enum Named {
    Input(usize),
    Output(usize),
    Buffer(usize),
    /// A scalar, a vector or a matrix's column, and its first parameter word.
    Constant {
        index: usize,
        offset: u32,
        /// The number of subscripts beyond a declared name.
        depth: u32,
    },
}

/// By their bytes, which spares every call from C a check for UTF-8.
pub(crate) struct Names(FxHashMap<Box<[u8]>, Named>);

impl Names {
    pub(crate) fn of(interface: &Interface) -> Self {
        let inputs = interface.inputs.iter().enumerate().map(|(index, input)| (&input.name, Named::Input(index)));
        let outputs = interface.outputs.iter().enumerate().map(|(index, output)| (&output.name, Named::Output(index)));
        let constants = interface.constants.iter().enumerate();
        let constants = constants.map(|(index, constant)| {
            (&constant.name, Named::Constant { index, offset: constant.uniform.offset, depth: 0 })
        });
        let blocks: Vec<_> = (0..interface.buffers.len()).map(|index| block_name(interface, index)).collect();
        let buffers = blocks.iter().enumerate().map(|(index, name)| (name, Named::Buffer(index)));
        // As in GL, an array's name alone stands for its first element.
        let spellings = |name: &'_ String| {
            [Some(name.as_str()), name.strip_suffix("[0]")].map(|name| name.map(str::as_bytes).map(Box::from))
        };
        Self(
            buffers
                .chain(inputs)
                .chain(outputs)
                .chain(constants)
                .flat_map(|(name, named)| spellings(name).into_iter().flatten().map(move |name| (name, named)))
                .collect(),
        )
    }

    #[inline]
    pub(crate) fn declared(&self, name: &[u8]) -> Option<&Named> {
        self.0.get(name)
    }

    /// What `name` stands for, which may be a part of a declared one.
    pub(crate) fn find(&self, name: &str, interface: &Interface) -> Result<Named> {
        let declared = self.declared(name.as_bytes()).copied();
        declared.or_else(|| self.part(name, interface, 2)).ok_or_else(|| unknown_name(name, interface))
    }

    pub(crate) fn type_of(&self, name: &str, interface: &Interface) -> Result<String> {
        Ok(match self.find(name, interface)? {
            Named::Constant { index, depth, .. } => {
                let Constant { uniform, is_array, .. } = &interface.constants[index];
                let glsl = |columns| uniform.number.glsl_name(uniform.rows, columns);
                match depth + u32::from(!is_array) {
                    0 => format!("{}[{}]", glsl(uniform.columns), uniform.count),
                    1 => glsl(uniform.columns),
                    _ => glsl(1),
                }
            }
            Named::Output(0) => {
                bail!(
                    Binding,
                    "{} is the first output, which goes to the call's target and is not passed by name",
                    quoted(name)
                )
            }
            Named::Buffer(_) => "buffer".into(),
            _ => "array".into(),
        })
    }

    /// An element of an array of constants, a column of a matrix, or a column of an element.
    fn part(&self, name: &str, interface: &Interface, subscripts_left: u32) -> Option<Named> {
        let (whole, subscript) = name.strip_suffix(']')?.rsplit_once('[').filter(|_| subscripts_left > 0)?;
        let subscript: u32 = subscript.parse().ok().filter(|_| !subscript.starts_with('+'))?;
        let Named::Constant { index, offset, depth } =
            self.declared(whole.as_bytes()).copied().or_else(|| self.part(whole, interface, subscripts_left - 1))?
        else {
            return None;
        };
        let Constant { uniform, is_array, .. } = &interface.constants[index];
        let (count, stride) = match depth + u32::from(!is_array) {
            0 => (uniform.count, uniform.column_words() * uniform.columns),
            1 if uniform.columns > 1 => (uniform.columns, uniform.column_words()),
            _ => return None,
        };
        (subscript < count).then(|| Named::Constant { index, offset: offset + subscript * stride, depth: depth + 1 })
    }
}

/// With a subscript, if the block is an array.
fn block_name(Interface { buffers, .. }: &Interface, index: usize) -> String {
    let Binding { name, variable, .. } = &buffers[index];
    let count = |buffers: &[Binding]| buffers.iter().filter(|other| other.variable == *variable).count();
    if count(buffers) == 1 { name.clone() } else { format!("{name}[{}]", count(&buffers[..index])) }
}

/// The error for a name that no call takes, which the shader may declare all the same.
#[cold]
fn unknown_name(name: &str, interface: &Interface) -> Error {
    let (quoted, declarations) = (quoted(name), declarations(interface));
    let is_meant = |found: &Binding| found.names.iter().any(|own| own == name);
    if let Some(index) = interface.buffers.iter().position(is_meant) {
        return error!(
            Binding,
            "{quoted} takes nothing. Pass a buffer by its block's name, '{}', or put the buffer on binding {}",
            block_name(interface, index),
            interface.buffers[index].binding
        );
    }
    if let Some(Binding { binding, .. }) = interface.counters.iter().find(|found| is_meant(found)) {
        return error!(
            Binding,
            "{quoted} is not passed by name: the shader finds that counter by its binding. Put the counter on binding {binding}"
        );
    }
    let has_part = |part: &str| part.strip_prefix(name).is_some_and(|rest| rest.starts_with(['.', '[']));
    match interface.constants.iter().find(|constant| has_part(&constant.name)) {
        Some(Constant { name: part, .. }) => {
            error!(Binding, "{quoted} is set by its parts, such as '{part}'. The shader declares {declarations}")
        }
        None => error!(Binding, "the shader does not declare {quoted}. It declares {declarations}"),
    }
}

/// The error for constants that must be set, by their indices.
pub(crate) fn never_set(indices: impl Iterator<Item = usize>, interface: &Interface) -> Error {
    let unset = listed(indices.map(|index| declaration(&interface.constants[index])));
    error!(Binding, "the shader uses a constant that has no initialiser and was never set: {unset}")
}

/// The error for a block that the shader uses, and that has no buffer by its name or on its binding.
#[cold]
pub(crate) fn no_buffer(index: usize, interface: &Interface) -> Error {
    let (name, binding) = (block_name(interface, index), interface.buffers[index].binding);
    error!(
        Binding,
        "the shader uses the buffer '{name}', but binding {binding} has no buffer. Pass one by that name, or put one there"
    )
}

#[cold]
pub(crate) fn no_counter(Binding { name, binding, .. }: &Binding) -> Error {
    error!(Binding, "the shader uses the counter '{name}', but binding {binding} has no counter")
}

/// The caller's text, safe to put into a message.
fn quoted(name: &str) -> String {
    format!("'{}'", name.chars().take(100).flat_map(char::escape_debug).collect::<String>())
}

/// The words that a value puts into a constant, or into the part of it that `depth` subscripts name.
#[inline]
pub(crate) fn constant_words(
    constant: &Constant,
    depth: u32,
    name: &[u8],
    cell: CellType,
    words: Words,
) -> Result<Words> {
    let uniform = &constant.uniform;
    let is_whole_matrix = uniform.columns > 1 && depth <= u32::from(constant.is_array);
    let fits = cell.components() == uniform.rows as usize
        && (uniform.number == Number::Bool || uniform.number == cell.scalar().into());
    ensure!(
        fits && !is_whole_matrix,
        Binding,
        "{} was given a {cell}, but the shader declares {}{}",
        quoted(&String::from_utf8_lossy(name)),
        declaration(constant),
        if is_whole_matrix { ". Set each column by its subscript" } else { "" }
    );
    let is_true = |index: usize| match cell.scalar() {
        Scalar::Float => f32::from_bits(words[index]) != 0.0,
        Scalar::Double => bytemuck::cast::<_, [f64; 4]>(words)[index % 4] != 0.0,
        _ => words[index] != 0,
    };
    Ok(if uniform.number == Number::Bool { std::array::from_fn(|index| is_true(index).into()) } else { words })
}

/// The words that `bytes` put into all of a constant, or into the part of it that `depth` subscripts name.
pub(crate) fn whole_words(constant: &Constant, depth: u32, name: &str, bytes: &[u8]) -> Result<Vec<u32>> {
    let (uniform, declared) = (&constant.uniform, declaration(constant));
    ensure!(uniform.can_be_set(), Binding, "{declared} cannot be set: its components must have 32 bits, or be doubles");
    let columns =
        [uniform.count * uniform.columns, uniform.columns, 1][(depth + u32::from(!constant.is_array)) as usize];
    let (needed, given) = (4 * (columns * uniform.column_words()) as usize, bytes.len());
    ensure!(
        given == needed,
        Binding,
        "{} takes {needed} bytes, not {given}: the shader declares {declared}",
        quoted(name)
    );
    let words = bytes.as_chunks().0.iter().map(|&word| u32::from_ne_bytes(word));
    Ok(words.map(|word| if uniform.number == Number::Bool { word.min(1) } else { word }).collect())
}

/// The error for a name that was given another kind of thing than it takes, such as "an array".
pub(crate) fn wrong_kind(name: &str, given: &str, named: Named, interface: &Interface) -> Error {
    let taken = match named {
        Named::Constant { index, .. } => {
            format!("the shader declares the constant {}", declaration(&interface.constants[index]))
        }
        Named::Input(index) => format!("it is a sampler for an array of {}", interface.inputs[index].scalar),
        Named::Output(index) => format!("it is an output of {}", interface.outputs[index].cell),
        Named::Buffer(index) => format!(
            "it is a block. Pass it a buffer, or put the buffer on binding {}",
            interface.buffers[index].binding
        ),
    };
    error!(Binding, "{} was given {given}, but {taken}", quoted(name))
}

fn declaration(Constant { name, is_array, uniform, .. }: &Constant) -> String {
    let length = if *is_array { format!("[{}]", uniform.count) } else { String::new() };
    format!("{} {name}{length}", uniform.number.glsl_name(uniform.rows, uniform.columns))
}

fn declarations(interface: &Interface) -> String {
    let inputs = interface.inputs.iter().map(|input| format!("input {} ({})", input.name, input.scalar));
    let outputs = interface.outputs.iter().map(|output| format!("out {} {}", output.cell, output.name));
    let buffers = (0..interface.buffers.len()).map(|index| format!("buffer {}", block_name(interface, index)));
    let all = listed(inputs.chain(interface.constants.iter().map(declaration)).chain(outputs).chain(buffers));
    if all.is_empty() { "no input, constant or output".into() } else { all }
}

fn listed(mut all: impl Iterator<Item = String>) -> String {
    let mut listed: Vec<String> = all.by_ref().take(LISTED_NAMES).collect();
    listed.extend(all.next().map(|_| "...".into()));
    listed.join(", ")
}
