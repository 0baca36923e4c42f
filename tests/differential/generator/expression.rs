//! Random expressions. Floats are whole quarters, and each expression carries a bound on its
//! magnitude, which keeps floats exact and ints from overflowing. Uints simply wrap.

use std::fmt;

use gpcogl::Scalar::{self, Float, Int, Uint};

use super::{Form, Generator, SCALARS, VARIABLE_LIMIT, Variable, Varies, type_name};

/// Quarters up to here fit a float's 24 bits, and so do sums of a few of them.
const EXACT_LIMIT: u64 = 1 << 18;

pub struct Expression {
    text: String,
    bound: u64,
}

impl fmt::Display for Expression {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text)
    }
}

fn bounded(text: String, bound: u64) -> Expression {
    Expression { text, bound }
}

impl Generator {
    /// An expression that a variable can hold.
    pub fn value(&mut self, scalar: Scalar, varies: Varies) -> Expression {
        let depth = self.rng.u32(1..=2);
        self.within(VARIABLE_LIMIT, scalar, varies, depth)
    }

    /// An int from 0 to `mask`.
    pub fn masked(&mut self, mask: u32, varies: Varies) -> String {
        let depth = self.rng.u32(..2);
        format!("({} & {mask})", self.number(Int, varies, depth))
    }

    pub fn condition(&mut self, varies: Varies, depth: u32) -> String {
        match self.rng.u32(..if depth == 0 { 3 } else { 4 }) {
            0 => format!("({} == {})", self.masked(3, varies), self.rng.u32(..4)),
            1 | 2 => {
                let scalar = self.pick(&SCALARS);
                let left = self.number(scalar, varies, depth);
                let operator = self.pick(&["<", "<=", ">", ">=", "!="]);
                format!("({left} {operator} {})", self.number(scalar, varies, 0))
            }
            _ => {
                let left = self.condition(varies, depth - 1);
                let operator = self.pick(&["&& ", "|| ", "^^ ", "&& !"]);
                format!("({left} {operator}{})", self.condition(varies, depth - 1))
            }
        }
    }

    /// The variable, or one of its four elements.
    pub fn element(&mut self, variable: &Variable) -> String {
        let name = &variable.name;
        match variable.form {
            Form::Single => name.clone(),
            Form::Vector => format!("{name}.{}", self.pick(&["x", "y", "z", "w"])),
            Form::Array => {
                let index = self.pick_variable(|v| v.scalar == Int && v.form == Form::Single);
                format!("{name}[{} & 3]", index.expect("the constants are in scope").name)
            }
        }
    }

    /// An expression of at most `limit` in magnitude, which is a power of two.
    fn within(&mut self, limit: u64, scalar: Scalar, varies: Varies, depth: u32) -> Expression {
        let number = self.number(scalar, varies, depth);
        if scalar == Uint || number.bound <= limit {
            return number;
        }
        let half = limit / 2;
        let text = match scalar {
            Int => format!("(({number} & {}) - {half})", limit - 1),
            _ => format!("(mod({number}, {limit}.0) - {half}.0)"),
        };
        bounded(text, half)
    }

    fn number(&mut self, scalar: Scalar, varies: Varies, depth: u32) -> Expression {
        if depth == 0 {
            return self.leaf(scalar, varies);
        }
        let depth = depth - 1;
        let left = self.within(EXACT_LIMIT, scalar, varies, depth);
        let right = self.within(EXACT_LIMIT, scalar, varies, depth);
        let (larger, sum) = (left.bound.max(right.bound), left.bound + right.bound);
        match self.rng.u32(..10) {
            0..=2 => bounded(format!("({left} {} {right})", self.pick(&["+", "-"])), sum),
            3 => bounded(format!("{}({left}, {right})", self.pick(&["min", "max"])), larger),
            4 => {
                let condition = self.condition(varies, depth);
                bounded(format!("({condition} ? {left} : {right})"), larger)
            }
            5 => self.conversion(scalar, varies, depth),
            6 => {
                let factor = self.within(8, Int, varies, depth);
                let text = format!("({left} * {}({factor}))", type_name(scalar, 1));
                bounded(text, left.bound * 8)
            }
            7 => self.read(scalar, varies, Some(depth)),
            _ => self.operation_of_type(scalar, &left, &right),
        }
    }

    /// An operation that only this type has.
    fn operation_of_type(&mut self, scalar: Scalar, left: &Expression, right: &Expression) -> Expression {
        let small = self.rng.u32(1..8);
        let choices = match scalar {
            Float => [
                format!("floor({left})"),
                format!("abs({left})"),
                format!("(fract({left}) - {right})"),
                format!("(step({left}, {right}) + trunc({left}))"),
            ],
            Int => [
                format!("({left} >> {small})"),
                format!("(abs({left}) % {small})"),
                format!("(abs({left}) / {small})"),
                format!("({left} ^ ~{right})"),
            ],
            _ => [
                format!("({left} >> ({right} & 15u))"),
                format!("(({left} << {small}) | {right})"),
                format!("({left} * {right})"),
                format!("({left} ^ {right} / {small}u)"),
            ],
        };
        bounded(self.pick(&choices), 2 * left.bound.max(right.bound) + 1)
    }

    fn conversion(&mut self, to: Scalar, varies: Varies, depth: u32) -> Expression {
        let from = self.pick(&SCALARS);
        let number = self.within(EXACT_LIMIT, from, varies, depth);
        let name = type_name(to, 1);
        match (from, to) {
            (Uint, _) => bounded(format!("{name}({number} & 255u)"), 255),
            (Float, Uint) => bounded(format!("uint(int({number}))"), 0),
            _ => bounded(format!("{name}({number})"), number.bound),
        }
    }

    fn leaf(&mut self, scalar: Scalar, varies: Varies) -> Expression {
        let variable = self.pick_variable(|v| v.scalar == scalar && varies.admits(v.varies));
        match (self.rng.u32(..6), variable) {
            (0..=3, Some(variable)) => bounded(self.element(&variable), variable.bound),
            (4, _) => self.read(scalar, varies, None),
            _ => {
                let text = match scalar {
                    Float => format!("{:?}", f32::from(self.rng.i8(-16..=32)) / 4.0),
                    Int => self.rng.i32(-4..=8).to_string(),
                    _ => format!("{}u", self.rng.u32(..) >> self.rng.u32(..32)),
                };
                bounded(text, 8)
            }
        }
    }

    /// A read of an input, never of its alpha. With a depth, the place may depend on other reads.
    /// Where nothing may be read, noise stands in.
    pub fn read(&mut self, scalar: Scalar, varies: Varies, depth: Option<u32>) -> Expression {
        if !self.may_read {
            let seed = self.offset(varies, depth);
            let function = if varies == Varies::Freely { "NOISE" } else { "" };
            return bounded(format!("{}({function}({seed}))", type_name(scalar, 1)), 255);
        }
        let (name, components) = match scalar {
            _ if scalar == self.output.scalar && self.rng.bool() => ("a", self.output.components),
            Float => ("f", 3),
            Int => ("i", 2),
            _ => ("u", 1),
        };
        let (x, y) = (self.offset(varies, depth), self.offset(varies, depth));
        let (cell, point) = match (varies, self.rng.u32(..6)) {
            (Varies::Never, _) => (format!("ivec2({x}, {y})"), format!("vec2({x}, {y})")),
            (Varies::WithX, _) => (format!("ivec2(CELL.x + {x}, {y})"), format!("vec2(XY.x, {y})")),
            (Varies::WithY, _) => (format!("ivec2({x}, CELL.y - {y})"), format!("vec2({x}, XY.y)")),
            (Varies::Freely, 0) => (format!("CELL.yx + {x}"), format!("XY.yx - float({y})")),
            (Varies::Freely, 1) => {
                let shift = self.within(4, Float, Varies::Never, 0);
                (format!("ivec2(XY + {shift})"), format!("XY + {shift}"))
            }
            (Varies::Freely, _) => (format!("CELL + ivec2({x}, {y})"), format!("XY + vec2({x}, {y})")),
        };
        let texel = match (name, self.rng.u32(..5)) {
            ("u", _) => format!("texelFetch(u, {cell}, 0)"),
            (_, 0 | 1) => format!("texelFetch({name}, {cell})"),
            (_, 2) => format!("texelFetch({name}, ivec2({point}))"),
            _ => format!("texture({name}, {point})"),
        };
        let component = self.pick(&["x", "y", "z"][..components.min(3)]);
        bounded(format!("{texel}.{component}"), 100)
    }

    /// A few cells either way: a literal, a constant, a loop counter or anything small.
    fn offset(&mut self, varies: Varies, depth: Option<u32>) -> String {
        let counter = self.pick_variable(|v| v.scalar == Int && v.bound <= 16 && varies.admits(v.varies));
        match (self.rng.u32(..4), depth, counter) {
            (0, Some(depth), _) => self.within(8, Int, varies, depth).text,
            (0 | 1, _, _) | (_, _, None) => self.rng.i32(-2..=2).to_string(),
            (_, _, Some(counter)) => counter.name,
        }
    }
}
