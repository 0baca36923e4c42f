"""The sums of neighbours that many jobs use."""

from suite.jobs.expressions import Input, Value, total

AXES = ((1, 0), (-1, 0), (0, 1), (0, -1))
DIAGONALS = ((1, 1), (-1, 1), (1, -1), (-1, -1))


def around(a: Input, places: tuple[tuple[int, int], ...] = AXES) -> Value:
    return total(a(x, y) for x, y in places)


def laplace(a: Input) -> Value:
    return around(a) - 4.0 * a()
