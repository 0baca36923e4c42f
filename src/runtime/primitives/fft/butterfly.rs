//! Straight code for the transform of a few points. A value is the name of a variable of the complex type `C`.

use super::plan::least_factor;
use super::table::root;

pub(super) struct Code {
    pub(super) text: String,
    is_double: bool,
    names: usize,
}

impl Code {
    pub(super) fn new(is_double: bool) -> Self {
        Self { text: String::new(), is_double, names: 0 }
    }

    pub(super) fn line(&mut self, line: impl AsRef<str>) {
        self.text.extend(["    ", line.as_ref(), "\n"]);
    }

    /// Declares a variable, and returns its name.
    pub(super) fn variable(&mut self, of_type: &str, value: impl AsRef<str>) -> String {
        self.names += 1;
        let name = format!("v{}", self.names);
        self.line(format!("{of_type} {name} = {};", value.as_ref()));
        name
    }

    pub(super) fn complex(&mut self, value: impl AsRef<str>) -> String {
        self.variable("C", value)
    }

    pub(super) fn literal(&self, number: f64) -> String {
        if self.is_double { format!("{number:e}lf") } else { format!("{:e}", number as f32) }
    }

    /// A value times `root(turns, whole)`.
    fn turned(&mut self, z: &str, turns: usize, whole: usize) -> String {
        if turns == 0 {
            return z.into();
        }
        if 4 * turns == whole {
            return self.complex(format!("C({z}.y, -{z}.x)"));
        }
        let [re, im] = root(turns as u64, whole as u64).map(|part| self.literal(part));
        self.complex(format!("times({z}, C({re}, {im}))"))
    }

    pub(super) fn transform(&mut self, points: Vec<String>) -> Vec<String> {
        let count = points.len();
        let radix = if count > 4 && count.is_multiple_of(4) { 4 } else { least_factor(count as u32) as usize };
        match &points[..] {
            [_] => points,
            [a, b] => vec![self.complex(format!("{a} + {b}")), self.complex(format!("{a} - {b}"))],
            _ if radix == count => self.of_odd_prime(&points),
            _ => {
                let part = |first: usize| points[first..].iter().step_by(radix).cloned().collect();
                let parts: Vec<_> = (0..radix).map(|first| self.transform(part(first))).collect();
                let join = |index: usize| {
                    let turned =
                        (0..radix).map(|first| self.turned(&parts[first][index], first * index, count)).collect();
                    self.transform(turned)
                };
                let joined: Vec<_> = (0..count / radix).map(join).collect();
                (0..count).map(|index| joined[index % joined.len()][index / joined.len()].clone()).collect()
            }
        }
    }

    /// By the definition. Points that mirror each other share their products.
    fn of_odd_prime(&mut self, points: &[String]) -> Vec<String> {
        let count = points.len();
        let [sums, differences] = ["+", "-"].map(|sign| {
            let pair = |index: usize| self.complex(format!("{} {sign} {}", points[index], points[count - index]));
            (1..=count / 2).map(pair).collect::<Vec<_>>()
        });
        let mut results = vec![self.complex(format!("{} + {}", points[0], sums.join(" + "))); count];
        for index in 1..=count / 2 {
            let [cosines, sines] = [(&sums, 0), (&differences, 1)].map(|(pairs, part)| {
                let weight = |pair: u64| self.literal(root(pair * index as u64, count as u64)[part]);
                (1..).zip(pairs).map(|(pair, z)| format!("{z} * {}", weight(pair))).collect::<Vec<_>>().join(" + ")
            });
            let (even, odd) = (self.complex(format!("{} + {cosines}", points[0])), self.complex(sines));
            results[index] = self.complex(format!("{even} + C(-{odd}.y, {odd}.x)"));
            results[count - index] = self.complex(format!("{even} - C(-{odd}.y, {odd}.x)"));
        }
        results
    }
}
