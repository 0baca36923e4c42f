//! Gives each integer the one spelling `symbol + offset`, and each read its coordinates in that form.

use rspirv::spirv::{GlslStd450Op as Glsl, Op};

use super::Values;
use crate::compiler::analysis::facts::{Fact, Grounded};
use crate::compiler::ir::{Axis, Coordinates, Emit, Inst, Kind};
use crate::compiler::spirv::{Id, Number};

impl Values<'_> {
    /// The coordinate of the cell that lies `offset` from the invocation's first.
    pub(in crate::compiler::schedule) fn coordinate(&mut self, axis: usize, first: Id, offset: i32) -> Id {
        self.knowledge.cells[axis] = first;
        self.knowledge.facts.insert(first, Grounded { fact: Fact::Sum { symbol: first, offset: 0 }, needs: 0 });
        self.sum(Some(first), offset)
    }

    /// The one spelling of `symbol + offset`.
    pub(super) fn sum(&mut self, symbol: Option<Id>, offset: i32) -> Id {
        let constant = self.module.int(offset);
        match symbol {
            None => constant,
            Some(symbol) if offset == 0 => symbol,
            Some(symbol) => {
                let value = self.write_int(Op::IAdd, &[symbol, constant]);
                self.knowledge.learn(value, Grounded { fact: Fact::Sum { symbol, offset }, needs: 0 });
                value
            }
        }
    }

    fn write_int(&mut self, kind: impl Into<Kind>, args: &[Id]) -> Id {
        let int = self.module.number_type(Number::Int, 1);
        self.write(Inst::new(kind, int, args))
    }

    fn multiple(&mut self, symbol: Option<Id>, factor: i32) -> Option<Id> {
        let constant = self.module.int(factor);
        symbol
            .filter(|_| factor != 0)
            .map(|symbol| if factor == 1 { symbol } else { self.write_int(Op::IMul, &[symbol, constant]) })
    }

    /// An integer as a symbol and an offset. An `int` that nothing is known about is its own symbol.
    fn as_sum(&self, value: Id) -> Option<(Option<Id>, i32)> {
        match self.fact(value).map(|known| known.fact) {
            Some(Fact::Word(word)) => Some((None, word as i32)),
            Some(Fact::Sum { symbol, offset }) => Some((Some(symbol), offset)),
            _ => {
                (self.module.shape(self.module.type_of(value)) == Some((Number::Int, 1, 1))).then_some((Some(value), 0))
            }
        }
    }

    /// An integer result as a symbol and an offset. This may write the code for a new symbol.
    pub(super) fn derive_sum(&mut self, op: Op, args: &[Id]) -> Option<(Option<Id>, i32)> {
        match op {
            Op::Bitcast => self.as_sum(args[0]),
            Op::ConvertFToS | Op::ConvertFToU => {
                let Fact::Real(real) = self.fact(args[0])?.fact else { return None };
                let (multiple, whole) =
                    real.truncate().filter(|&(multiple, whole)| op == Op::ConvertFToS || multiple.min(whole) >= 0)?;
                Some((self.multiple(real.cell, multiple), whole))
            }
            Op::IAdd | Op::ISub | Op::IMul => match (op, self.as_sum(args[0])?, self.as_sum(args[1])?) {
                (Op::IMul, (symbol, offset), (None, factor)) | (Op::IMul, (None, factor), (symbol, offset)) => {
                    Some((self.multiple(symbol, factor), offset.wrapping_mul(factor)))
                }
                (Op::IMul, ..) => None,
                (_, (a, first), (b, second)) => {
                    let symbol = match (a, b) {
                        (Some(a), Some(b)) => Some(self.write_int(op, &[a, b])),
                        (None, b) if op == Op::ISub => self.multiple(b, -1),
                        (a, b) => a.or(b),
                    };
                    Some((symbol, if op == Op::IAdd { first.wrapping_add(second) } else { first.wrapping_sub(second) }))
                }
            },
            _ => None,
        }
    }

    pub(super) fn cell_of(&mut self, coordinate: Id, repeats: bool) -> Id {
        let known = self.fact(coordinate).and_then(|Grounded { fact, needs }| {
            let cell = match fact {
                Fact::Real(real) => {
                    let (multiple, whole) = real.floor()?;
                    let symbol = self.multiple(real.cell, multiple);
                    self.sum(symbol, whole)
                }
                _ if repeats => return None,
                Fact::Shifted { int, cell: None, offset } if offset.floor() == 0.0 => int,
                Fact::Shifted { int, cell, offset } => {
                    let far = self.module.int(Kind::FAR);
                    let near = self.clamp(int, -Kind::FAR, far);
                    let symbol = cell.map_or(near, |cell| self.write_int(Op::IAdd, &[cell, near]));
                    self.sum(Some(symbol), offset.floor() as i32)
                }
                _ => return None,
            };
            self.knowledge.assumed |= needs;
            Some(cell)
        });
        known.unwrap_or_else(|| {
            if self.is_preliminary {
                return self.write_int(Kind::CellOf { repeats }, &[coordinate]);
            }
            let [low, high] = [-Kind::FAR, Kind::FAR].map(|limit| self.module.float(limit as f32));
            let near = self.like(Glsl::FClamp, &[coordinate, low, high]);
            let whole = self.like(Glsl::Floor, &[near]);
            self.write_int(Op::ConvertFToS, &[whole])
        })
    }

    pub(super) fn texel(&mut self, input: usize, mut axes: [Axis; 3], inst: &Inst) -> Id {
        let size = self.size_of(input, inst.args.len());
        let symbols = (0..size.len()).map(|axis| {
            let (symbol, offset, was_clamped) = self.address(inst.args[axis], size[axis]);
            let is_near = symbol.is_none_or(|symbol| self.knowledge.cells.contains(&symbol)) && offset < Kind::FAR;
            axes[axis] = Axis { offset, is_clamped: axes[axis].is_clamped || was_clamped, is_near };
            self.sum(symbol, 0)
        });
        let symbols: Coordinates = symbols.collect();
        self.write(Inst::new(Kind::Texel { input, axes }, inst.ty, &symbols))
    }

    /// A coordinate as a symbol and an offset, and whether the user has clamped it to an array of this size.
    fn address(&mut self, coordinate: Id, size: Id) -> (Option<Id>, i32, bool) {
        let (address, needs) = match (self.fact(coordinate), self.fact(size)) {
            (Some(Grounded { fact: Fact::Sum { symbol, offset }, needs }), _) => ((Some(symbol), offset, false), needs),
            (Some(Grounded { fact: Fact::Word(word), needs: 0 }), _) => ((None, word as i32, false), 0),
            (Some(Grounded { fact: Fact::Clamped { cell, offset, last }, needs }), Some(size))
                if self.clamps_freely && size.fact == Fact::Word(last.wrapping_add(1) as u32) =>
            {
                ((Some(cell), offset, true), needs | size.needs)
            }
            _ => ((Some(coordinate), 0, false), 0),
        };
        self.knowledge.assumed |= needs;
        address
    }
}
