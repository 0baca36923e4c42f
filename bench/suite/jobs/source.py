"""A formula as statements that GLSL and CUDA read alike. Only their reads differ."""

from collections import Counter
from collections.abc import Callable

from suite.jobs.expressions import (
    OPERATORS,
    Constant,
    Gather,
    Operand,
    Operation,
    Position,
    Read,
    Value,
    operands_of,
)
from suite.jobs.job import Stage

# Spells a read. A gather comes with the text of its column and row.
Reader = Callable[[Read | Gather, list[str]], str]


def spell_operation(operation: Operation, operands: list[str]) -> str:
    name = operation.name
    if name == "where":
        return "({} ? {} : {})".format(*operands)
    if name in OPERATORS:
        is_logical = operation.kind == "bool" and name in ("&", "|")
        return f"({operands[0]} {name * 2 if is_logical else name} {operands[1]})"
    return f"{name}({operands[0]})"


def statements(stage: Stage, reader: Reader) -> tuple[list[str], dict[str, list[str]]]:
    """Lines that name each read and each shared value, and each output's components after them.

    They take the cell's column and row from `x` and `y`.
    """
    uses = Counter([*stage.results, *(o for value in stage.values for o in operands_of(value))])
    lines: list[str] = []
    texts: dict[Value, str] = {}

    def text_of(operand: Operand) -> str:
        if isinstance(operand, Value):
            return texts[operand]
        return f"{operand}f" if isinstance(operand, float) else str(operand)

    def declare(value: Value, text: str) -> str:
        lines.append(f"{value.kind} local{len(lines)} = {text};")
        return f"local{len(lines) - 1}"

    for value in stage.values:
        operands = [text_of(operand) for operand in operands_of(value)]
        match value:
            case Position(axis=name) | Constant(name=name):
                texts[value] = name
            case Read() | Gather():
                texts[value] = declare(value, reader(value, operands))
            case Operation():
                text = spell_operation(value, operands)
                texts[value] = declare(value, text) if uses[value] > 1 else text
    return lines, {name: list(map(text_of, values)) for name, values in stage.outputs.items()}
