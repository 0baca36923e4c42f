"""Asynchronous transfers."""

import threading
from collections.abc import Callable
from functools import partial
from itertools import starmap

from ._cells import HostArray
from ._errors import Error, last_error, made
from ._library import lib
from ._lifetime import Session

# A call that moves cells, and returns a status or a ticket.
Start = Callable[[], int]


class _Transfer:
    """Holds the host memory until the C ticket has had its one wait.

    The result of each C call goes straight into a list, so that a KeyboardInterrupt cannot lose it.
    """

    def __init__(self, wait: Callable[[int], int], memory: HostArray) -> None:
        self.memory = memory
        self.error: Error | None = None
        self.ids: list[int] = []
        self._statuses: list[int] = []
        self._wait = wait
        self._lock = threading.RLock()

    @property
    def has_ended(self) -> bool:
        return bool(self._statuses) or not any(self.ids)

    def start(self, start: Start) -> None:
        self.ids.extend(starmap(start, [()]))
        made(self.ids[0])

    def end(self) -> None:
        with self._lock:
            if not self.has_ended:
                self._statuses.extend(map(self._wait, self.ids))
            if any(self._statuses) and self.error is None:
                self.error = last_error()


class Ticket:
    """A transfer that is under way. Dropping it, or closing its context, waits for it."""

    def __init__(self, session: Session, start: Start | None, memory: HostArray) -> None:
        """An empty box has nothing to start, and is done at once."""
        self._session = session
        self._transfer = _Transfer(partial(lib.gpcogl_wait, session.pointer_for_releases), memory)
        self._finalizer = session.own(self._transfer.end)
        if start:
            self._transfer.start(start)

    def done(self) -> bool:
        """Whether `wait` would return, or raise, at once."""
        transfer = self._transfer
        return transfer.has_ended or lib.gpcogl_poll(self._session.pointer, *transfer.ids) != 0

    def wait(self) -> HostArray:
        """Waits, and gives the host array. It may be called again."""
        self._transfer.end()
        if self._transfer.error is not None:
            raise self._transfer.error
        return self._transfer.memory
