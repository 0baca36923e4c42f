//! Writes the `main` of one pass, on top of `glsl/fft.glsl`.

use super::butterfly::Code;
use super::plan::{Pass, Stage};
use super::table::{Complex, root};

/// One small transform of an invocation: the variable with its number in the stage, and its points.
struct Butterfly {
    number: String,
    points: Vec<String>,
}

pub(super) struct Writer<'a> {
    pub(super) code: Code,
    pub(super) pass: &'a Pass,
    /// The stages add their twiddle factors.
    pub(super) table: &'a mut Vec<Complex>,
    /// The words of a point, and those of them that pass through shared memory at once.
    pub(super) words: usize,
    pub(super) planes: usize,
}

impl Writer<'_> {
    pub(super) fn main(mut self) -> String {
        let Pass { length, stages, bundle, across: [loads_across, stores_across], .. } = self.pass;
        self.code.line(format!("Seat own = seat({loads_across}u);"));
        let mut held =
            self.butterflies(&stages[0], |code, number, ahead| code.complex(format!("load(own, {number}, {ahead}u)")));
        for (index, stage) in stages.iter().enumerate() {
            if index > 0 && stage.inner == 1 {
                self.filter(stage, &mut held);
            } else if index > 0 {
                held = self.exchange(&stages[index - 1], stage, held, *stores_across);
            }
            self.transform(stage, &mut held);
        }
        self.code.line("if (!own.is_real) return;");
        for Butterfly { number, points } in &held {
            for (ahead, z) in (0..*length).step_by(*length as usize / points.len()).zip(points) {
                self.code.line(format!("store(own, {number}, {ahead}u, {z});"));
            }
        }
        let shared = format!("shared uint planes[{}][{}];", self.planes, bundle * self.pass.room());
        format!("{shared}\n\nvoid main()\n{{\n{}}}\n", self.code.text)
    }

    /// An invocation's butterflies, with each point from `point(number, ahead)`. One with too few repeats the last.
    fn butterflies(&mut self, stage: &Stage, mut point: impl FnMut(&mut Code, &str, u32) -> String) -> Vec<Butterfly> {
        let (count, members) = (self.pass.length / stage.radix, self.pass.members);
        let butterfly = |first: u32| {
            let number = match first + members > count {
                true => self.code.variable("uint", format!("min(own.member + {first}u, {}u)", count - 1)),
                false => self.code.variable("uint", format!("own.member + {first}u")),
            };
            let points = (0..stage.radix).map(|index| point(&mut self.code, &number, index * count)).collect();
            Butterfly { number, points }
        };
        (0..count).step_by(members as usize).map(butterfly).collect()
    }

    /// The table has the twiddle factors' powers of two. The others are products of those.
    fn transform(&mut self, &Stage { radix, outer, inner }: &Stage, held: &mut [Butterfly]) {
        let (span, start) = (u64::from(outer * inner), self.table.len() as u64);
        for power in (0..).map(|bit| 1 << bit).take_while(|&power| span > 1 && power < u64::from(radix)) {
            self.table.extend((0..span).map(|index| root(power * index, span * u64::from(radix))));
        }
        for Butterfly { number, points } in held {
            let mut factors = vec![String::new()];
            for power in (1..radix as usize).filter(|_| span > 1) {
                let (bit, highest) = (power.ilog2(), 1 << power.ilog2());
                let first = start + u64::from(bit) * span;
                factors.push(self.code.complex(match power - highest {
                    0 => format!("tabled({first}u + own.strand % {outer}u + {number} % {inner}u * {outer}u)"),
                    rest => format!("times({}, {})", factors[highest], factors[rest]),
                }));
                points[power] = self.code.complex(format!("times({}, {})", points[power], factors[power]));
            }
            *points = self.code.transform(std::mem::take(points));
        }
    }

    fn filter(&mut self, stage: &Stage, held: &mut [Butterfly]) {
        for Butterfly { number, points } in held {
            for (ahead, z) in (0..).step_by((self.pass.length / stage.radix) as usize).zip(points) {
                *z = self.code.complex(format!("filtered(own, {number} + {ahead}u, {z})"));
            }
        }
    }

    /// Passes the results of one stage to the invocations that take them in the next.
    fn exchange(&mut self, done: &Stage, next: &Stage, held: Vec<Butterfly>, across: u32) -> Vec<Butterfly> {
        let (inner, block, padded) = (done.inner, done.inner * done.radix, done.inner * done.padded_radix());
        let mut sent = Vec::new();
        for Butterfly { number, points } in held {
            let first =
                self.code.variable("uint", format!("own.room + {number} / {inner}u * {padded}u + {number} % {inner}u"));
            for (ahead, z) in (0..).step_by(inner as usize).zip(points) {
                sent.push((format!("{first} + {ahead}u"), self.code.variable("WORDS", format!("WORDS_OF({z})"))));
            }
        }
        self.code.line(format!("own = seat({across}u);"));
        let (mut taken, mut first) = (Vec::new(), String::new());
        let mut butterflies = self.butterflies(next, |code, number, ahead| {
            if ahead == 0 {
                first =
                    code.variable("uint", format!("own.room + {number} / {block}u * {padded}u + {number} % {block}u"));
            }
            let words = code.variable("WORDS", "WORDS(0u)");
            taken.push((format!("{first} + {}u", ahead / block * padded), words.clone()));
            words
        });
        for start in (0..self.words).step_by(self.planes) {
            let planes = || (start..start + self.planes).enumerate();
            // Nothing was read from shared memory before a pass's first exchange.
            if start > 0 || !std::ptr::eq(done, &self.pass.stages[0]) {
                self.code.line("barrier();");
            }
            for (place, words) in &sent {
                planes()
                    .for_each(|(plane, word)| self.code.line(format!("planes[{plane}][{place}] = {words}[{word}];")));
            }
            self.code.line("barrier();");
            for (place, words) in &taken {
                planes()
                    .for_each(|(plane, word)| self.code.line(format!("{words}[{word}] = planes[{plane}][{place}];")));
            }
        }
        for z in butterflies.iter_mut().flat_map(|butterfly| &mut butterfly.points) {
            *z = self.code.complex(format!("OF_WORDS({z})"));
        }
        butterflies
    }
}
