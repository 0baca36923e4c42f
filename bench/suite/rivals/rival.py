"""What the benchmark asks of a rival."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import ClassVar

from suite.results import Row


class Rival(ABC):
    """Each measurement checks its result. For work that the rival lacks, it returns empty rows."""

    key: ClassVar[str]  # of its seconds in a row
    title: ClassVar[str]

    @staticmethod
    @abstractmethod
    def is_available(renderer: str) -> bool:
        """Whether it is installed, and runs on this device."""

    @abstractmethod
    def time_problem(self, name: str, parts: list[Row], *, is_job: bool) -> Row:
        """Times a kernel or a job, given the records in which the C half describes it."""

    @abstractmethod
    def time_transfers(self, size: int) -> tuple[Row, Row]:
        """The rows for `size` bytes up and for `size` bytes down."""

    @abstractmethod
    def time_copy(self, size: int) -> Row:
        """The bytes per second that a copy on the device reads and writes, as `KEY_rate`."""

    @abstractmethod
    def time_primitives(self, side: int) -> Iterable[Row]:
        """A record for each case of primitives.py that it has."""

    @abstractmethod
    def release_memory(self) -> None:
        """Gives back what it keeps in pools, so that the next contender finds room."""
