"""What a job's formulas are made of. Calling a formula builds a graph of values."""

import operator
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

Kind: TypeAlias = Literal["float", "int", "bool"]
Operand: TypeAlias = "Value | float"

OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,  # of floats
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "<<": operator.lshift,
    ">>": operator.rshift,
    "<": operator.lt,
    ">": operator.gt,
    "==": operator.eq,
}


def kind_of(*operands: Operand) -> Kind:
    kinds = {o.kind if isinstance(o, Value) else type(o).__name__ for o in operands}
    return "float" if "float" in kinds else "int" if "int" in kinds else "bool"


def infix(sign: str, kind: Kind | None = None) -> Callable[[Operand, Operand], "Value"]:
    return lambda left, right: Operation(kind or kind_of(left, right), sign, (left, right))


def reflected(sign: str) -> Callable[[Operand, Operand], "Value"]:
    return lambda right, left: infix(sign)(left, right)


@dataclass(frozen=True, eq=False)
class Value:
    """One number for each cell."""

    kind: Kind

    __add__, __radd__ = infix("+"), reflected("+")
    __sub__, __rsub__ = infix("-"), reflected("-")
    __mul__, __rmul__ = infix("*"), reflected("*")
    __truediv__, __rtruediv__ = infix("/"), reflected("/")
    __and__, __or__, __xor__ = infix("&"), infix("|"), infix("^")
    __lshift__, __rshift__ = infix("<<"), infix(">>")
    __lt__, __gt__, equals = infix("<", "bool"), infix(">", "bool"), infix("==", "bool")

    def __bool__(self) -> bool:
        raise TypeError("a formula chooses with `where`")


@dataclass(frozen=True, eq=False)
class Operation(Value):
    name: str  # an operator, a cast, `where`, or a function that GLSL, CUDA and NumPy name alike
    operands: tuple[Operand, ...]


@dataclass(frozen=True, eq=False)
class Position(Value):
    axis: str


@dataclass(frozen=True, eq=False)
class Constant(Value):
    name: str


@dataclass(frozen=True)
class Shift:
    """Along one axis, cell i reads cell (i * up + by) // down."""

    by: int
    up: int = 1
    down: int = 1

    def __call__(self, index: Any) -> Any:
        moved = index * self.up + self.by if self.up > 1 else index + self.by
        return moved // self.down if self.down > 1 else moved

    def overshoot(self, cells: range, side: int) -> int:
        """How far outside an array of this side the cells read."""
        return int(max(0, -self(cells[0]), self(cells[-1]) + 1 - side))


@dataclass(frozen=True, eq=False)
class Read(Value):
    source: str
    component: int
    x: Shift
    y: Shift


@dataclass(frozen=True, eq=False)
class Gather(Value):
    source: str
    component: int
    operands: tuple[Operand, Operand]  # the column and the row


@dataclass(frozen=True)
class Input:
    """An array, as a formula sees it. `a(1, 0)` is the next cell, and `a[2]` the third component."""

    name: str
    kind: Kind
    component: int = 0
    reads: dict[tuple[int, Shift, Shift], Read] = field(default_factory=dict)

    def __getitem__(self, component: int) -> "Input":
        return Input(self.name, self.kind, component, self.reads)

    def __call__(self, dx: int = 0, dy: int = 0) -> Value:
        return self.read(Shift(dx), Shift(dy))

    def finer(self, dx: int, dy: int) -> Value:
        """Of an array with twice the side, the cell at 2x + dx, 2y + dy."""
        return self.read(Shift(dx, up=2), Shift(dy, up=2))

    def coarser(self, dx: int, dy: int) -> Value:
        """Of an array with half the side, the cell under x + dx, y + dy."""
        return self.read(Shift(dx, down=2), Shift(dy, down=2))

    def at(self, x: Operand, y: Operand) -> Value:
        """The cell at any integer column and row."""
        return Gather(self.kind, self.name, self.component, (x, y))

    def read(self, x: Shift, y: Shift) -> Value:
        new = Read(self.kind, self.name, self.component, x, y)
        return self.reads.setdefault((self.component, x, y), new)


X, Y = Position("int", "x"), Position("int", "y")


def function(name: str, kind: Kind = "float") -> Callable[[Value], Value]:
    return lambda value: Operation(kind, name, (value,))


sqrt, exp, floor = map(function, ("sqrt", "exp", "floor"))
to_float, to_int = function("float"), function("int", "int")


def where(condition: Value, then: Operand, otherwise: Operand) -> Value:
    return Operation(kind_of(then, otherwise), "where", (condition, then, otherwise))


def total(terms: Iterable[Value]) -> Value:
    first, *rest = terms
    return sum(rest, first)


def operands_of(value: Value) -> tuple[Operand, ...]:
    return value.operands if isinstance(value, Operation | Gather) else ()


def in_order(results: Iterable[Operand]) -> list[Value]:
    """Every value that the results need, each once and after its operands."""
    ordered: dict[Value, None] = {}

    def visit(operands: Iterable[Operand]) -> None:
        for value in operands:
            if isinstance(value, Value) and value not in ordered:
                visit(operands_of(value))
                ordered[value] = None

    visit(results)
    return list(ordered)
