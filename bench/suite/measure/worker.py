"""Another process that calls functions for this one, so that a crash or a hang costs one result."""

import multiprocessing
import os
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import ParamSpec, TypeVar

COMPILE_TIMEOUT = 240  # seconds, for a worker that may compile for a rival

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")


def serve(connection: Connection, environment: dict[str, str]) -> None:
    os.environ.update(environment)
    while True:
        function, arguments, keywords = connection.recv()
        try:
            connection.send((None, function(*arguments, **keywords)))
        except Exception as error:  # noqa: BLE001 - a rival's errors share no other base
            connection.send((f"{type(error).__name__}: {error}"[:1000], None))


class Worker:
    """After a failure it starts afresh, because an error in CUDA spoils its whole process."""

    def __init__(self, timeout: float, environment: dict[str, str] | None = None) -> None:
        self.timeout, self.environment = timeout, environment or {}
        self.running: tuple[multiprocessing.process.BaseProcess, Connection] | None = None

    def start(self) -> Connection:
        if self.running is None:
            context = multiprocessing.get_context("spawn")
            ours, theirs = context.Pipe()
            process = context.Process(target=serve, args=(theirs, self.environment))
            process.start()
            theirs.close()
            self.running = process, ours
        return self.running[1]

    def call(
        self,
        function: Callable[Parameters, Result],
        *arguments: Parameters.args,
        **keywords: Parameters.kwargs,
    ) -> Result:
        connection, result = self.start(), None
        try:
            connection.send((function, arguments, keywords))
            failure, result = (
                connection.recv()
                if connection.poll(self.timeout)
                else (f"no end after {self.timeout} s", None)
            )
        except (EOFError, OSError):
            failure = "its process died"
        if failure:
            self.close()
            raise RuntimeError(failure)
        return result  # type: ignore[return-value]

    def close(self) -> None:
        if self.running is not None:
            process, connection = self.running
            process.kill()
            process.join()
            connection.close()
            self.running = None
