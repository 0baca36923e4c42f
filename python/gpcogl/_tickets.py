"""Asynchronous transfers."""

import threading
from collections.abc import Callable
from functools import partial

from ._cells import HostArray
from ._errors import Error, last_error
from ._library import lib
from ._lifetime import Session


class _Transfer:
    """Holds the host memory until the C ticket has had its one wait."""

    def __init__(self, wait: Callable[[], int], memory: HostArray) -> None:
        self.memory = memory
        self.error: Error | None = None
        self.has_ended = False
        self._wait = wait
        self._lock = threading.RLock()

    def end(self) -> None:
        with self._lock:
            if not self.has_ended:
                self.error = last_error() if self._wait() < 0 else None
                self.has_ended = True


class Ticket:
    """A transfer that is under way. Dropping it, or closing its context, waits for it."""

    def __init__(self, session: Session, id: int, memory: HostArray) -> None:
        """`id` is 0 for an empty box, which is done from the start."""
        self._session, self._id = session, id
        self._transfer = _Transfer(
            partial(lib.gpcogl_wait, session.pointer_for_releases, id), memory
        )
        self._transfer.has_ended = id == 0
        self._finalizer = session.own(self._transfer.end)

    def done(self) -> bool:
        """Whether `wait` would return, or raise, at once."""
        return self._transfer.has_ended or lib.gpcogl_poll(self._session.pointer, self._id) != 0

    def wait(self) -> HostArray:
        """Waits, and gives the host array. It may be called again."""
        self._transfer.end()
        if self._transfer.error is not None:
            raise self._transfer.error
        return self._transfer.memory
