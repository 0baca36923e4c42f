//! Random statements. A loop's counter is read-only to its body, so every loop ends.

use std::mem;

use gpcogl::Scalar::{self, Float, Int};

use super::{Form, Generator, SCALARS, Variable, Varies, type_name};

/// Where a statement stands.
#[derive(Clone, Copy)]
struct Place {
    /// How many more blocks may open inside it.
    room: u32,
    loops: u32,
    /// How many switches lie between it and the nearest loop.
    switches: u32,
}

impl Place {
    fn inner(self) -> Self {
        Self { room: self.room - 1, ..self }
    }
}

impl Generator {
    pub fn function_body(&mut self, room: u32) {
        for _ in 1..room {
            self.declaration();
        }
        for _ in 0..room {
            self.statement(Place { room, loops: 0, switches: 0 });
        }
        for variable in self.scope.clone().iter().filter(|v| v.is_writable) {
            let element = self.element(variable);
            self.record(variable.scalar, &element);
        }
        self.leave();
    }

    fn statements(&mut self, place: Place) {
        for _ in 0..self.rng.usize(1..=2) {
            self.statement(place);
        }
    }

    fn statement(&mut self, place: Place) {
        // The nearer the top of a function, the likelier a statement with a block.
        if self.rng.u32(..4) < place.room {
            return match self.rng.u32(..8) {
                0..=3 if place.loops < 2 => self.repetition(place.inner()),
                4 => self.switch(place.inner()),
                _ => self.branch(place.inner()),
            };
        }
        match self.rng.u32(..10) {
            0 => self.declaration(),
            1 | 2 => self.jump(place),
            3 | 4 if !self.helpers.is_empty() && self.result.is_none() => self.call(),
            3..=6 => self.assignment(),
            _ => self.observation(),
        }
    }

    fn declaration(&mut self) {
        let (scalar, varies) = (self.pick(&SCALARS), self.pick_varies());
        let form = self.pick(&[Form::Single, Form::Single, Form::Vector, Form::Array]);
        let (kind, count) = match form {
            Form::Single => (type_name(scalar, 1), 1),
            Form::Vector => (type_name(scalar, 4), 4),
            Form::Array => (type_name(scalar, 1) + "[4]", 4),
        };
        let values: Vec<_> = (0..count).map(|_| self.value(scalar, varies).to_string()).collect();
        let name = self.fresh_name("v");
        self.line(&format!("{kind} {name} = {kind}({});", values.join(", ")));
        self.scope.push(Variable { form, ..Variable::writable(&name, scalar, varies) });
    }

    fn assignment(&mut self) {
        let variable = self.pick_variable(|v| v.is_writable).expect("a function declares one");
        let value = self.value(variable.scalar, variable.varies);
        let target = self.element(&variable);
        self.line(&format!("{target} = {value};"));
    }

    fn observation(&mut self) {
        let scalar = self.pick(&SCALARS);
        let may_read = mem::replace(&mut self.may_read, true);
        let value = format!("({} + {})", self.read(scalar, Varies::Freely, None), self.value(scalar, Varies::Freely));
        self.may_read = may_read;
        self.record(scalar, &value);
    }

    /// Folds a value into `trace`.
    fn record(&mut self, scalar: Scalar, value: &str) {
        let word = match scalar {
            Float => format!("uint(int({value} * 4.0))"),
            Int => format!("uint({value})"),
            _ => value.into(),
        };
        self.line(&format!("trace = trace * 31u + {word};"));
    }

    fn call(&mut self) {
        let helper = self.pick(&self.helpers.clone());
        let varies = self.pick_varies();
        let (argument, start) = (self.value(helper.argument, varies), self.value(Int, varies));
        let (changed, result) = (self.fresh_name("v"), self.fresh_name("v"));
        let kind = type_name(helper.result, 1);
        self.line(&format!("int {changed} = {start};"));
        self.line(&format!("{kind} {result} = {}({argument}, {changed});", helper.name));
        self.record(helper.result, &result);
        self.record(Int, &changed);
        self.scope.push(Variable::writable(&changed, Int, varies));
    }

    fn jump(&mut self, place: Place) {
        let varies = self.pick_varies();
        let condition = self.condition(varies, 1);
        // Most cells should get past a return or a discard, or the rest would go untested.
        let rarely = format!("if ({condition} && {} == 1)", self.masked(3, varies));
        match self.rng.u32(..if place.loops == 0 { 2 } else { 6 }) {
            0 => self.block(&rarely, Self::leave),
            1 => self.line(&format!("{rarely} discard;")),
            // Mesa compiles a `continue` in nested switches into an endless loop.
            2 | 3 if place.switches < 2 => self.line(&format!("if {condition} continue;")),
            _ => self.line(&format!("if {condition} break;")),
        }
    }

    /// Returns from a helper, or writes the output and returns from `main`.
    fn leave(&mut self) {
        if let Some(scalar) = self.result {
            let value = self.value(scalar, Varies::Freely);
            return self.line(&format!("return {value};"));
        }
        let output = self.output;
        let mut components = vec!["(trace ^ trace >> 12) & 0xfffffu".to_owned()];
        for _ in 1..output.components {
            components.push(self.value(output.scalar, Varies::Freely).to_string());
        }
        self.line(&format!("o = {output}({});", components.join(", ")));
        self.line("return;");
    }

    fn branch(&mut self, inside: Place) {
        let varies = self.pick_varies();
        let head = format!("if {}", self.condition(varies, 1));
        self.block(&head, |this| this.statements(inside));
        if self.rng.bool() {
            self.block("else", |this| this.statements(inside));
        }
    }

    fn switch(&mut self, mut inside: Place) {
        inside.switches += 1;
        let varies = self.pick_varies();
        let head = format!("switch {}", self.masked(3, varies));
        let mut labels = ["case 0:", "case 1:", "case 3:", "default:"];
        self.rng.shuffle(&mut labels);
        self.block(&head, |this| {
            for label in &labels[..this.rng.usize(2..=4)] {
                this.block(label, |this| this.statement(inside));
                if this.rng.u32(..3) > 0 {
                    this.line("break;");
                }
            }
        });
    }

    fn repetition(&mut self, mut inside: Place) {
        inside.loops += 1;
        inside.switches = 0;
        let (name, varies) = (self.fresh_name("t"), self.pick_varies());
        let end = match (varies, self.rng.u32(..3)) {
            (Varies::Never, 0) => self.rng.u32(1..=3).to_string(),
            (Varies::Never, 1) => "n".into(),
            _ => self.masked(3, varies),
        };
        let start = self.rng.i32(-2..=0);
        let form = self.rng.u32(..6);
        let head = match form {
            0 | 1 => format!("for (int {name} = {start}; {name} < {end}; {name}++)"),
            2 => format!("for (int {name} = {end}; {name} >= {start}; {name} -= 2)"),
            3 => format!("for (float {name} = -0.5; {name} < float({end}); {name} += 1.25)"),
            4 => format!("while ({name}++ < {end})"),
            _ => "do".into(),
        };
        if form >= 4 {
            self.line(&format!("int {name} = {start};"));
        }
        self.block(&head, |this| {
            let scalar = if form == 3 { Float } else { Int };
            this.scope.push(Variable::read_only(&name, scalar, varies, 8));
            this.statements(inside);
            this.observation();
        });
        if head == "do" {
            self.line(&format!("while (++{name} < {end});"));
        }
    }
}
