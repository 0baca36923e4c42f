//! Constants, from the words that give their values.

use std::str::FromStr;

use bytemuck::Pod;
use gpcogl::Scalar;

use super::signature::scalar_of;
use crate::Result;
use crate::formats::Size;

/// The bytes of a constant of a GLSL type, such as `mat2x3[4]`, from its numbers in the order of its constructor.
/// `W`, `H` and `D` stand for the sides of the output, if it has a `size`.
pub(super) fn parse(name: &str, glsl: &str, text: &str, size: Option<Size>) -> Result<Vec<u8>> {
    let sides = size.map(|size| [("W", size.width), ("H", size.height), ("D", size.depth.unwrap_or(1))]);
    let sides: Vec<_> = sides.iter().flatten().map(|(letter, side)| (*letter, side.to_string())).collect();
    let spelled = |word| sides.iter().find(|side| side.0 == word).map_or(word, |side| &*side.1);
    let words: Vec<_> = text.split(',').map(str::trim).map(spelled).collect();
    let (bytes, wanted) = match scalar_of(glsl) {
        _ if glsl.starts_with('b') => (packed(&words, truth), "true or false"),
        Scalar::Float => (packed(&words, float::<f32>), "a number that fits a float"),
        Scalar::Double => (packed(&words, float::<f64>), "a number that fits a double"),
        Scalar::Int => (packed(&words, |word| word.parse::<i32>().ok()), "an integer that fits an int"),
        Scalar::Uint => (packed(&words, |word| word.parse::<u32>().ok()), "an integer that fits a uint"),
    };
    let bytes = bytes.map_err(|word| format!("'{name}' is a constant ({glsl}), and {word:?} is not {wanted}"))?;
    match (components(glsl), words.len()) {
        (needed, given) if needed == given => Ok(bytes),
        (1, _) => Err(format!("'{name}' ({glsl}) takes one value, not {text:?}").into()),
        (needed, given) => {
            Err(format!("'{name}' ({glsl}) takes {needed} values with commas between them, not {given}").into())
        }
    }
}

fn components(glsl: &str) -> usize {
    let sides: Vec<usize> = glsl.split(|letter: char| !letter.is_ascii_digit()).flat_map(str::parse).collect();
    let is_square = glsl.contains("mat") && !glsl.contains('x');
    sides.iter().product::<usize>() * if is_square { sides[0] } else { 1 }
}

/// The error is the first word that `number` refuses.
fn packed<'a, T: Pod>(words: &[&'a str], number: fn(&str) -> Option<T>) -> std::result::Result<Vec<u8>, &'a str> {
    let numbers = words.iter().map(|&word| number(word).ok_or(word)).collect::<std::result::Result<Vec<_>, _>>()?;
    Ok(bytemuck::cast_slice(&numbers).into())
}

fn truth(word: &str) -> Option<u32> {
    match &*word.to_lowercase() {
        "true" | "1" => Some(1),
        "false" | "0" => Some(0),
        _ => None,
    }
}

/// Infinity must be spelt out.
fn float<T: FromStr + Into<f64> + Copy>(word: &str) -> Option<T> {
    word.parse().ok().filter(|&number: &T| number.into().is_finite() || !word.contains(char::is_numeric))
}
