//! NumPy's .npy, in and out.

use std::io::{self, Read, Write};

use bytemuck::Pod;
use gpcogl::{CellType, Format, Scalar};
use npyz::{AutoSerialize, DType, Endianness, NpyHeader, Order, TypeChar, WriterBuilder};

use super::{Size, SizeCheck, TRUNCATED};
use crate::Result;

/// The rows and columns that are reordered together, so that they stay in the processor's cache.
const TILE: usize = 32;

const ARRAY_SHAPES: &str = "an array is [w], [h, w], or [h, w, n] with n up to 4. A sampler3D reads a volume";

/// Cells in C's order, and in the host's byte order.
pub(crate) struct Numbers {
    /// What its axes mean depends on the sampler that reads it.
    shape: Vec<u32>,
    kind: TypeChar,
    /// The bytes of one number.
    width: usize,
    bytes: Vec<u8>,
}

pub(super) fn read(mut file: impl Read, check: SizeCheck<'_>) -> Result<Numbers> {
    let header = NpyHeader::from_reader(&mut file).map_err(|cause| match cause.kind() {
        io::ErrorKind::UnexpectedEof => TRUNCATED.into(),
        _ => format!("the .npy header is damaged: {}", cause.to_string().lines().next().unwrap_or_default()),
    })?;
    let shape = sides_of(header.shape())?;
    check(match shape[..] {
        [height, width] | [height, width, ..=4] | [_, height, width, ..] => Size::flat(width, height),
        _ => Size::flat(shape[0], 1),
    })?;
    let dtype = header.dtype();
    let number = match &dtype {
        DType::Plain(number) if is_real(number.type_char(), number.size_field()) => number,
        _ => return Err(format!("its dtype is {}, but cells hold floats, integers or bools", dtype.descr()).into()),
    };

    let width = number.size_field() as usize;
    let length = shape.iter().fold(width, |bytes, &side| bytes.saturating_mul(side as usize));
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(length).map_err(|_| format!("its shape is {shape:?}, which is too large for memory"))?;
    if file.take(length as u64).read_to_end(&mut bytes)? < length {
        return Err(format!("{TRUNCATED}: its cells take {length} bytes, and it has {}", bytes.len()).into());
    }
    let arrange = [arrange::<1>, arrange::<2>, arrange::<4>, arrange::<8>][width.ilog2() as usize];
    let is_swapped = number.endianness() != Endianness::of_machine();
    let bytes = arrange(bytes, &shape, header.order(), is_swapped);
    Ok(Numbers { shape, kind: number.type_char(), width, bytes })
}

fn is_real(kind: TypeChar, width: u64) -> bool {
    matches!(kind, TypeChar::Float | TypeChar::Int | TypeChar::Uint | TypeChar::Bool) && width <= 8
}

fn sides_of(shape: &[u64]) -> Result<Vec<u32>> {
    let sides: Option<Vec<u32>> = shape.iter().map(|&side| side.try_into().ok()).collect();
    match sides.ok_or_else(|| format!("its shape is {shape:?}, which is too large"))? {
        sides if sides.contains(&0) => Err(format!("its shape is {shape:?}, which has no cells").into()),
        sides if (1..=4).contains(&sides.len()) => Ok(sides),
        _ => Err(format!("its shape is {shape:?}, but {ARRAY_SHAPES}").into()),
    }
}

/// Puts numbers of `N` bytes into the orders of [`Numbers`].
fn arrange<const N: usize>(mut bytes: Vec<u8>, shape: &[u32], order: Order, is_swapped: bool) -> Vec<u8> {
    let numbers = bytes.as_chunks_mut::<N>().0;
    if is_swapped {
        numbers.iter_mut().for_each(|number| number.reverse());
    }
    if order == Order::C {
        return bytes;
    }
    // Along the first axis, the numbers lie side by side. Such a column has one place in each of C's rows.
    let (height, width) = (shape[0] as usize, numbers.len() / shape[0] as usize);
    let place_in_row = |column: usize| {
        let sides = shape[1..].iter().map(|&side| side as usize);
        sides.fold((0, column), |(place, rest), side| (place * side + rest % side, rest / side)).0
    };
    let mut rows = vec![[0; N]; numbers.len()];
    for (band, rows) in rows.chunks_mut(TILE * width).enumerate() {
        for (place, column) in numbers.chunks(height).enumerate() {
            let cells = rows[place_in_row(place)..].iter_mut().step_by(width);
            cells.zip(&column[band * TILE..]).for_each(|(cell, number)| *cell = *number);
        }
    }
    rows.into_flattened()
}

impl Numbers {
    /// The size and the components of its cells, as a volume or as a 2D array.
    pub(crate) fn layout(&self, is_volume: bool) -> Result<(Size, u32)> {
        let (shape, volume) = (&self.shape, |width, height, depth| Size { width, height, depth: Some(depth) });
        match (is_volume, &shape[..]) {
            (false, &[width]) => Ok((Size::flat(width, 1), 1)),
            (false, &[height, width]) => Ok((Size::flat(width, height), 1)),
            (false, &[height, width, components @ ..=4]) => Ok((Size::flat(width, height), components)),
            (false, _) => Err(format!("its shape is {shape:?}, but {ARRAY_SHAPES}").into()),
            (true, &[depth, height, width]) => Ok((volume(width, height, depth), 1)),
            (true, &[depth, height, width, components @ ..=4]) => Ok((volume(width, height, depth), components)),
            (true, _) => {
                Err(format!("its shape is {shape:?}, but a volume is [d, h, w], or [d, h, w, n] with n up to 4").into())
            }
        }
    }

    /// The cells that give these values to a shader that reads them as `scalar`. The device widens narrow ones.
    pub(crate) fn into_cells(self, scalar: Scalar, components: u32) -> Result<(CellType, Vec<u8>)> {
        use TypeChar::{Bool, Float, Int, Uint};
        let narrow = match (scalar, self.kind, self.width) {
            (Scalar::Int | Scalar::Uint, Float, _) => {
                return Err(format!("it holds floats, but the shader reads {scalar}").into());
            }
            (_, Float, 2) => Some(Format::Float16),
            (_, Uint | Bool, 1) => Some(Format::Uint8),
            (_, Uint, 2) => Some(Format::Uint16),
            (_, Int, 2) if scalar != Scalar::Uint => Some(Format::Int16),
            _ => None,
        };
        if let Some(format) = narrow {
            return Ok((CellType::from_format(format, components)?, self.bytes));
        }
        let cell = CellType::new(scalar, components)?;
        let (from, to) = (&self.bytes, scalar);
        let bytes = match (self.kind, self.width, scalar) {
            (Float, 4, Scalar::Float) | (Float, 8, Scalar::Double) => self.bytes,
            (Int, 4, Scalar::Int) | (Uint, 4, Scalar::Uint) => self.bytes,
            (Float, 4, _) => cast::<f32>(from, to, f64::from)?,
            (Float, _, _) => cast::<f64>(from, to, f64::from)?,
            (Int, 1, _) => cast::<i8>(from, to, f64::from)?,
            (Int, 2, _) => cast::<i16>(from, to, f64::from)?,
            (Int, 4, _) => cast::<i32>(from, to, f64::from)?,
            (Int, _, _) => cast::<i64>(from, to, |number| number as f64)?,
            (_, 4, _) => cast::<u32>(from, to, f64::from)?,
            (_, _, _) => cast::<u64>(from, to, |number| number as f64)?,
        };
        Ok((cell, bytes))
    }
}

/// Floats are rounded, and a number out of range is refused.
fn cast<T: Pod>(bytes: &[u8], scalar: Scalar, value: impl Fn(T) -> f64) -> Result<Vec<u8>> {
    let values = || bytes.chunks_exact(size_of::<T>()).map(|number| value(bytemuck::pod_read_unaligned(number)));
    let (range, cells): (_, Vec<u8>) = match scalar {
        Scalar::Float => (f32::MIN.into()..=f32::MAX.into(), values().flat_map(|x| (x as f32).to_ne_bytes()).collect()),
        Scalar::Int => (i32::MIN.into()..=i32::MAX.into(), values().flat_map(|x| (x as i32).to_ne_bytes()).collect()),
        Scalar::Double => (f64::MIN..=f64::MAX, values().flat_map(f64::to_ne_bytes).collect()),
        Scalar::Uint => (0.0..=u32::MAX.into(), values().flat_map(|x| (x as u32).to_ne_bytes()).collect()),
    };
    let Some(value) = values().find(|value| value.is_finite() && !range.contains(value)) else { return Ok(cells) };
    let value = format!("{value:?}");
    Err(format!("it holds {}, which is out of range for the shader's {scalar}", value.trim_end_matches(".0")).into())
}

/// It takes cells that are just as a shader has them.
pub(crate) fn write(file: &mut dyn Write, size: Size, cell: CellType, bytes: &[u8]) -> io::Result<()> {
    let components = Some(cell.components() as u32).filter(|&count| count > 1);
    let shape: Vec<u64> =
        [size.depth, Some(size.height), Some(size.width), components].into_iter().flatten().map(u64::from).collect();
    let header = match cell.scalar() {
        Scalar::Float => header::<f32>(&shape),
        Scalar::Int => header::<i32>(&shape),
        Scalar::Uint => header::<u32>(&shape),
        Scalar::Double => header::<f64>(&shape),
    };
    file.write_all(&header?)?;
    file.write_all(bytes)
}

/// The crate writes one when it begins a file. It would then take the cells one by one, at many times the cost.
fn header<T: AutoSerialize>(shape: &[u64]) -> io::Result<Vec<u8>> {
    let mut header = Vec::new();
    npyz::WriteOptions::<T>::new().default_dtype().shape(shape).writer(&mut header).begin_nd()?;
    Ok(header)
}
