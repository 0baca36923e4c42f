"""Who frees what, and when.

A finalizer can run on any thread, in the middle of any code, in a forked child, and after the
modules' globals are gone. So nothing here takes a lock, and finalizers use only what they hold.

A KeyboardInterrupt can come between any two steps. So every release may be called again.
"""

import _thread
import itertools
import os
import threading
from collections.abc import Callable, Generator
from functools import partial
from typing import TYPE_CHECKING

from ._library import CData, ffi, lib

if TYPE_CHECKING:
    from typing_extensions import Self

Release = Callable[[], object]

# The library refuses this context like a destroyed one.
_CLOSED: CData = ffi.new("gpcogl_t *")


class Closable:
    """Closes at the end of a `with` block."""

    def close(self) -> None:
        raise NotImplementedError

    def __enter__(self) -> "Self":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> str:
        raise TypeError(f"a gpcogl.{type(self).__name__} cannot be pickled or copied by `copy`")


def once(function: Callable[..., object], *arguments: object) -> Release:
    """Makes the call the first time only. No Python code runs in between, to be interrupted."""
    return partial(next, itertools.starmap(function, [arguments]), None)


class _Interrupter:
    """Dropping one interrupts the main thread. It has no Python frame that would take that."""

    __del__ = staticmethod(_thread.interrupt_main)


def _finalize(
    release: Release,
    parent: object,
    interrupt: type[BaseException] = KeyboardInterrupt,
    pass_it_on: Callable[[], object] = _Interrupter,
) -> Generator[None, None, object]:
    """Python drops an exception in a finalizer. This passes a Ctrl-C on to the code outside.

    It is a generator because that, unlike `__del__`, is already inside its `try` when it resumes.
    """
    try:
        try:
            yield
        finally:
            release()
    except interrupt:
        release()
        return pass_it_on()
    return None


class Finalizer:
    """Calls `release` when its last holder is gone. It keeps `parent` alive until then."""

    def __init__(self, release: Release, parent: object = None) -> None:
        self.release, self._suspended = release, _finalize(release, parent)
        next(self._suspended)


# What is on a binding stays alive, since a shader may use it when nothing in Python does.
Bound = dict[int, Finalizer]


class Holdings:
    """What a recording keeps alive: the objects that its calls use, and what they put on bindings."""

    def __init__(self) -> None:
        self.used: dict[int, object] = {}
        self.bound: Bound = {}


class Session:
    """A C context and the objects in it. Calls pass `pointer`, which is refused after `close`."""

    _process_id = staticmethod(os.getpid)
    _thread_id = staticmethod(threading.get_ident)

    def __init__(self, pointer: CData, is_adopted: bool) -> None:
        self.pointer = pointer
        self.pointer_for_releases = pointer
        # Host memory holds this too: the C context must last as long as NumPy can reach into it.
        self._destroyer: Finalizer | None = Finalizer(once(lib.gpcogl_gli_destroy_context, pointer))
        self._process = self._process_id()
        self._only_thread = self._thread_id() if is_adopted else None
        self._keys = itertools.count()
        self._releases: dict[int, Release] = {}
        self._postponed: list[Release] = []
        # By the threads that are recording.
        self.recorders: dict[int, Holdings] = {}

    @property
    def is_closed(self) -> bool:
        return self.pointer is _CLOSED

    @property
    def is_recording(self) -> bool:
        """Whether this thread is."""
        return self._thread_id() in self.recorders

    def own(self, release: Release) -> Finalizer:
        """Calls `release` on request, on collection of the result, or on `close`."""
        self._catch_up()
        key = next(self._keys)
        self._releases[key] = release
        return Finalizer(partial(self._release, key))

    def hold(self, *used: object) -> None:
        """If this thread is recording, the recording keeps these alive."""
        if holdings := self.recorders.get(self._thread_id()):
            holdings.used.update((id(one), one) for one in used)

    def bind(self, bound: Bound, changes: Bound) -> None:
        """Changes what is on bindings: now, or if this thread is recording, at each replay."""
        holdings = self.recorders.get(self._thread_id())
        (holdings.bound if holdings else bound).update(changes)

    def allocate_host(self, size: int) -> CData:
        """Memory that lasts as long as the result does, even past `close`. NULL on failure."""
        destroyer, pointer = self._destroyer, self.pointer
        memory = lib.gpcogl_host_alloc(pointer, size)
        if not memory:
            return memory
        free = partial(self._run, once(lib.gpcogl_host_free, pointer, memory))
        return ffi.gc(memory, {memory: Finalizer(free, destroyer)}.pop)

    def close(self) -> None:
        self.pointer = _CLOSED
        self._catch_up()
        for key in reversed(self._releases.copy()):
            self._release(key)
        self._destroyer = None

    def _release(self, key: int) -> None:
        if release := self._releases.get(key):
            self._run(release)
            self._releases.pop(key, None)

    def _run(self, release: Release) -> None:
        if self._process_id() != self._process:
            return  # the parent process owns it
        if self._only_thread in (None, self._thread_id()):
            release()
        else:
            self._postponed.append(release)

    def _catch_up(self) -> None:
        """Frees what other threads dropped of an adopted context."""
        while self._postponed and self._only_thread == self._thread_id():
            self._run(self._postponed.pop())


class Owned(Closable):
    """An object of a context. `id` is its id in the C API."""

    def __init__(self, session: Session, id: CData, free: Callable[[CData, CData], object]) -> None:
        self.id = id
        self._session = session
        self._finalizer = session.own(once(free, session.pointer_for_releases, id))

    def close(self) -> None:
        """Frees it now. Work that is already queued with it still runs."""
        self._finalizer.release()
