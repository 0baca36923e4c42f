//! NumPy's .npy, in and out.

use std::io::{self, Read, Write};

use bytemuck::Pod;
use gpcogl::{CellType, Format, Scalar};
use npyz::{AutoSerialize, DType, Endianness, NpyHeader, Order, TypeChar, WriterBuilder};

use super::{Size, SizeCheck, TRUNCATED};
use crate::Result;

/// The rows and columns that are reordered together, so that they stay in the processor's cache.
const TILE: usize = 32;

/// Cells in C's order, and in the host's byte order.
pub(crate) struct Numbers {
    pub(crate) size: Size,
    components: u32,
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
    let (size, components) = cells_of(header.shape())?;
    check(size)?;
    let dtype = header.dtype();
    let number = match &dtype {
        DType::Plain(number) if is_real(number.type_char(), number.size_field()) => number,
        _ => return Err(format!("its dtype is {}, but cells hold floats, integers or bools", dtype.descr()).into()),
    };

    let width = number.size_field() as usize;
    let length = size.cells() * components as usize * width;
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(length)?;
    if file.take(length as u64).read_to_end(&mut bytes)? < length {
        return Err(format!("{TRUNCATED}: its cells take {length} bytes, and it has {}", bytes.len()).into());
    }
    let arrange = [arrange::<1>, arrange::<2>, arrange::<4>, arrange::<8>][width.ilog2() as usize];
    let is_swapped = number.endianness() != Endianness::of_machine();
    let bytes = arrange(bytes, size, header.order(), is_swapped);
    Ok(Numbers { size, components, kind: number.type_char(), width, bytes })
}

fn is_real(kind: TypeChar, width: u64) -> bool {
    matches!(kind, TypeChar::Float | TypeChar::Int | TypeChar::Uint | TypeChar::Bool) && width <= 8
}

fn cells_of(shape: &[u64]) -> Result<(Size, u32)> {
    let sides: Option<Vec<u32>> = shape.iter().map(|&side| side.try_into().ok()).collect();
    let sides = sides.ok_or_else(|| format!("its shape is {shape:?}, which is too large"))?;
    match sides[..] {
        _ if sides.contains(&0) => Err(format!("its shape is {shape:?}, which has no cells").into()),
        [width] => Ok((Size { width, height: 1 }, 1)),
        [height, width] => Ok((Size { width, height }, 1)),
        [height, width, components @ ..=4] => Ok((Size { width, height }, components)),
        _ => Err(format!("its shape is {shape:?}, but an array is [w], [h, w], or [h, w, n] with n up to 4").into()),
    }
}

/// Puts numbers of `N` bytes into the orders of [`Numbers`].
fn arrange<const N: usize>(mut bytes: Vec<u8>, size: Size, order: Order, is_swapped: bool) -> Vec<u8> {
    let numbers = bytes.as_chunks_mut::<N>().0;
    if is_swapped {
        numbers.iter_mut().for_each(|number| number.reverse());
    }
    if order == Order::C {
        return bytes;
    }
    let (width, height, components) = (size.width as usize, size.height as usize, numbers.len() / size.cells());
    let mut rows = vec![[0; N]; numbers.len()];
    for (band, rows) in rows.chunks_mut(TILE * width * components).enumerate() {
        for (place, column) in numbers.chunks(height).enumerate() {
            let first = place % width * components + place / width;
            let cells = rows[first..].iter_mut().step_by(width * components);
            cells.zip(&column[band * TILE..]).for_each(|(cell, number)| *cell = *number);
        }
    }
    rows.into_flattened()
}

impl Numbers {
    /// The cells that give these values to a shader that reads them as `scalar`.
    pub(crate) fn into_cells(self, scalar: Scalar) -> Result<(CellType, Vec<u8>)> {
        use TypeChar::{Float, Int, Uint};
        let cell = match (scalar, self.kind, self.width) {
            (Scalar::Int | Scalar::Uint, Float, _) => {
                return Err(format!("it holds floats, but the shader reads {scalar}").into());
            }
            (_, Float, 2) => CellType::from_format(Format::Float16, self.components),
            _ => CellType::new(scalar, self.components),
        }?;
        let (from, to) = (&self.bytes, scalar);
        let bytes = match (self.kind, self.width, scalar) {
            (Float, 2, _) | (Float, 4, Scalar::Float) | (Float, 8, Scalar::Double) => self.bytes,
            (Int, 4, Scalar::Int) | (Uint, 4, Scalar::Uint) => self.bytes,
            (Float, 4, _) => cast::<f32>(from, to, f64::from)?,
            (Float, _, _) => cast::<f64>(from, to, f64::from)?,
            (Int, 1, _) => cast::<i8>(from, to, f64::from)?,
            (Int, 2, _) => cast::<i16>(from, to, f64::from)?,
            (Int, 4, _) => cast::<i32>(from, to, f64::from)?,
            (Int, _, _) => cast::<i64>(from, to, |number| number as f64)?,
            (_, 1, _) => cast::<u8>(from, to, f64::from)?,
            (_, 2, _) => cast::<u16>(from, to, f64::from)?,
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
    let shape = [size.height.into(), size.width.into(), cell.components() as u64];
    let shape = &shape[..if cell.components() == 1 { 2 } else { 3 }];
    let header = match cell.scalar() {
        Scalar::Float => header::<f32>(shape),
        Scalar::Int => header::<i32>(shape),
        Scalar::Uint => header::<u32>(shape),
        Scalar::Double => header::<f64>(shape),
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
