"""Calls that are checked once, and then made any number of times."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from ._errors import check, made
from ._library import ffi, lib, to_c_int
from ._lifetime import Bound, Closable, Holdings, Owned, Session


class Recording(Closable):
    """The calls of a `with ctx.record()` block. It keeps alive all that they use."""

    def __init__(self, session: Session, buffers: Bound) -> None:
        self.id = 0
        self._session, self._buffers, self._holdings = session, buffers, Holdings()
        self._owner: Owned | None = None

    def __call__(self, times: int = 1) -> None:
        """As if the calls were made that often. If any of them would be refused, none is made."""
        session, holdings, calls = self._session, self._holdings, ffi.new("uint64_t *")
        times = to_c_int(times, "times", "int64_t")
        # Between the parts, Python sees a Ctrl-C.
        while check(lib.gpcogl_replay_part(session.pointer, self.id, times, calls)):
            pass
        if times:
            session.bind(self._buffers, holdings.bound)
            if session.recorders:
                session.hold(*holdings.used.values())

    def close(self) -> None:
        """Frees it now, and lets go of what it uses. Calls that are already queued still run."""
        if self._owner:
            self._owner.close()
        self._holdings = Holdings()


@contextmanager
def record(session: Session, buffers: Bound) -> Iterator[Recording]:
    recording, thread, pointer = Recording(session, buffers), threading.get_ident(), session.pointer
    # The status goes straight into a list, so that a KeyboardInterrupt cannot lose it.
    statuses: list[int] = []
    is_whole = False
    try:
        statuses.extend(map(lib.gpcogl_record, [pointer]))
        check(statuses[0])
        session.recorders[thread] = recording._holdings
        yield recording
        is_whole = True
    finally:
        if statuses == [0]:
            recording.id = lib.gpcogl_record_end(pointer)
            session.recorders.pop(thread, None)
            if recording.id:
                recording._owner = Owned(session, recording.id, lib.gpcogl_recording_free)
            if not is_whole:
                recording.close()
    made(recording.id)
