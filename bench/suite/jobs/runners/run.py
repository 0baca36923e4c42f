"""What every runner in Python offers, and how it is timed."""

import importlib
from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path

from suite.jobs.answer import answer_to, checked_rows
from suite.jobs.catalogue import JOBS
from suite.jobs.contenders import Contender
from suite.jobs.job import Job
from suite.jobs.whole_arrays import Array
from suite.timing import steady_seconds


@dataclass(frozen=True)
class Setting:
    """All that another process needs to know about a job."""

    name: str
    shrink: int
    is_software: bool  # then the rivals run on the CPU too
    folder: Path

    @property
    def job(self) -> Job:
        return JOBS[self.name].shrunken(self.shrink)


@dataclass(frozen=True)
class Outcome:
    seconds: float  # per step
    rows: Array  # the checked rows of the result
    note: str = ""


class JobRun(ABC):
    def __init__(self, setting: Setting, way: str) -> None:
        self.setting, self.job, self.way = setting, setting.job, way

    @abstractmethod
    def compile(self) -> None:
        """Does the slow part, and leaves it in a cache on disk for the next process."""

    @abstractmethod
    def load(self) -> None:
        """Puts the starting data on the device, and leaves no old result there."""

    @abstractmethod
    def run(self) -> None:
        """Queues all the steps."""

    @abstractmethod
    def wait(self) -> None: ...

    @abstractmethod
    def rows(self, rows: list[int]) -> Array:
        """Of the result, in host memory, with the components last."""

    @abstractmethod
    def close(self) -> None:
        """Gives the device's memory back."""


def compiled(contender: Contender, setting: Setting) -> JobRun:
    module = importlib.import_module(f"suite.jobs.runners.{contender.runner}")
    run: JobRun = module.Run(setting, contender.way)
    run.compile()
    return run


def fill_cache(contender: Contender, setting: Setting) -> None:
    compiled(contender, setting).close()


def find_answer(setting: Setting) -> Array:
    return answer_to(setting.job)


def measure(contender: Contender, setting: Setting, settling_seconds: float) -> Outcome:
    run = compiled(contender, setting)
    run.load()
    seconds = steady_seconds(run.wait, run.run, settling_seconds) / run.job.steps

    run.load()
    for _ in range(run.job.checked_runs):
        run.run()
    run.wait()
    rows = run.rows(checked_rows(run.job))
    run.close()
    return Outcome(seconds, rows)
