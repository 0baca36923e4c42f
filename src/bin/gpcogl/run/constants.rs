//! Constants, from the words that give their values.

use std::str::FromStr;

use gpcogl::{Scalar, Value};

use super::signature::scalar_of;
use crate::Result;

/// The arguments that set a constant of a GLSL type, such as `mat2x3[4]`, to numbers in the order of its constructor.
pub(super) fn parse(name: &str, glsl: &str, text: &str) -> Result<Vec<(String, Value)>> {
    let (element, length) =
        glsl.split_once('[').map_or((glsl, None), |(element, rest)| (element, rest.strip_suffix(']')));
    let sides: Vec<usize> = element.matches(char::is_numeric).flat_map(str::parse).collect();
    let rows = sides.last().copied().unwrap_or(1);
    let columns = sides.first().copied().filter(|_| element.contains("mat"));

    // A call sets one scalar, vector or column by each name.
    let mut names = vec![name.to_owned()];
    for count in length.and_then(|length| length.parse().ok()).into_iter().chain(columns) {
        names = names.iter().flat_map(|whole| (0..count).map(move |index| format!("{whole}[{index}]"))).collect();
    }
    let words: Vec<_> = text.split(',').map(str::trim).collect();
    let (values, wanted) = match scalar_of(glsl) {
        _ if glsl.starts_with('b') => (pieces(&words, rows, truth), "true or false"),
        Scalar::Float => (pieces(&words, rows, float), "a number that fits a float"),
        Scalar::Int => (pieces(&words, rows, whole::<i32>), "an integer that fits an int"),
        _ => (pieces(&words, rows, whole::<u32>), "an integer that fits a uint"),
    };
    let (needed, given) = (names.len() * rows, words.len());
    match values {
        Err(word) => Err(format!("'{name}' is a constant ({glsl}), and {word:?} is not {wanted}").into()),
        Ok(_) if needed == 1 && given > 1 => Err(format!("'{name}' ({glsl}) takes one value, not {text:?}").into()),
        Ok(_) if given != needed => {
            Err(format!("'{name}' ({glsl}) takes {needed} values with commas between them, not {given}").into())
        }
        Ok(values) => Ok(names.into_iter().zip(values).collect()),
    }
}

/// A value for each `rows` words, or the first word that `number` refuses.
fn pieces<'a, T: Copy>(
    words: &[&'a str],
    rows: usize,
    number: fn(&str) -> Option<T>,
) -> std::result::Result<Vec<Value>, &'a str>
where
    Value: From<[T; 1]> + From<[T; 2]> + From<[T; 3]> + From<[T; 4]>,
{
    let numbers = words.iter().map(|&word| number(word).ok_or(word)).collect::<std::result::Result<Vec<_>, _>>()?;
    let value = |piece: &[T]| match *piece {
        [x] => [x].into(),
        [x, y] => [x, y].into(),
        [x, y, z] => [x, y, z].into(),
        _ => [piece[0], piece[1], piece[2], piece[3]].into(),
    };
    Ok(numbers.chunks(rows).map(value).collect())
}

fn truth(word: &str) -> Option<u32> {
    match &*word.to_lowercase() {
        "true" | "1" => Some(1),
        "false" | "0" => Some(0),
        _ => None,
    }
}

fn float(word: &str) -> Option<f32> {
    word.parse().ok().filter(|number: &f32| number.is_finite() || !word.contains(char::is_numeric))
}

fn whole<T: FromStr>(word: &str) -> Option<T> {
    word.parse().ok()
}
