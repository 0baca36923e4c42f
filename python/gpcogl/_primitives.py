"""The jobs on whole arrays that one cell's code cannot do fast."""


class Primitives:
    """The part of an Array that has them."""
