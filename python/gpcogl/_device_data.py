"""What boxes and buffers share: how NumPy sees them, and when a copy must go through the host."""

import math
from collections.abc import Mapping

import numpy as np
from numpy.typing import DTypeLike

from ._cells import DType, HostArray, Shape
from ._errors import ArgumentError
from ._lifetime import Session


class DeviceData:
    """Numbers on the device, with a shape and a dtype."""

    shape: Shape
    dtype: DType
    _session: Session

    def get(self) -> HostArray:
        raise NotImplementedError

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def nbytes(self) -> int:
        """Its bytes on the host."""
        return self.size * self.dtype.itemsize

    def __len__(self) -> int:
        if not self.shape:
            raise TypeError("one number has no len()")
        return self.shape[0]

    def __bool__(self) -> bool:
        """True at any length, as an object is."""
        return True

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> HostArray:
        if copy is False:
            raise ValueError("the data is on the device, so NumPy can only have a copy")
        if self.size and self._session.is_recording:
            raise _not_recorded(f"a gpcogl.{type(self).__name__} is taken as host data here")
        return np.asarray(self.get().reshape(self.shape), dtype)

    def _copies_on_device(self, other: Session, obstacles: Mapping[str, bool]) -> bool:
        """Whether no obstacle holds, for a copy to or from that session.

        Any other copy goes through the host. A recording cannot keep that, and is told why.
        """
        obstacles = {"the two are in different contexts": other is not self._session, **obstacles}
        why = next((obstacle for obstacle, holds in obstacles.items() if holds), None)
        if why and (self._session.is_recording or other.is_recording):
            raise _not_recorded(why)
        return not why


def _not_recorded(why: str) -> ArgumentError:
    return ArgumentError(
        "this thread is recording, and a copy through the host cannot be recorded. "
        f"It takes that way because {why}"
    )
