"""The Python half of the benchmark. The scripts beside this folder are its commands.

`measure` runs the C half, the `rivals` and the `jobs`,
and fills the `results`, which `report` shows.
"""
