"""Other libraries that do the same work, where they are installed.

To add one, derive from `Rival` in a folder beside `cupy`, and list it here. It then has its
columns for kernels and whole jobs. The jobs of several calls have theirs in jobs/contenders.py.
"""

from suite.rivals.cupy import CupyRival
from suite.rivals.rival import Rival

RIVALS: tuple[type[Rival], ...] = (CupyRival,)
TITLES = {rival.key: rival.title for rival in RIVALS}
