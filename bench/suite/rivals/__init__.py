"""Other libraries that do the same work, where they are installed.

To add one, derive from `Rival` in a folder beside `cupy`, and list it here. It then runs in every
section, and has its columns for kernels and jobs, and its panel in the chart.
"""

from suite.rivals.cupy import CupyRival
from suite.rivals.rival import Rival

RIVALS: tuple[type[Rival], ...] = (CupyRival,)
TITLES = {rival.key: rival.title for rival in RIVALS}
