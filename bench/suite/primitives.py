"""The cases of the C files in primitives/, and what each is compared with."""

from typing import NamedTuple

from suite.results import Results, Row


class Case(NamedTuple):
    title: str
    reference: str = ""  # another case
    reference_title: str = ""


CASES = {
    "sum": Case("sum, to the host"),
    "sum_to": Case("sum, left on the device"),
    "sum64": Case("sum in doubles, to the host", "sum", "in floats"),
    "min": Case("minimum, to the host"),
    "max": Case("maximum, to the host"),
    "scan": Case("scan"),
    "sum4": Case("sum of 4 components, to the host", "sum", "1 component, as many bytes"),
    "sum4_to": Case("sum of 4 components, on the device", "sum_to", "1 component, as many bytes"),
    "scan4": Case("scan of 4 components", "scan", "1 component, as many bytes"),
    "copy_box": Case("copy_box, moved by a cell", "ping_pong", "a pass that adds 1"),
    "clear": Case("clear, and a one-cell copy", "ping_pong", "a pass that adds 1"),
    "two_outputs": Case("a pass with two outputs", "two_passes", "two passes"),
    "in_place": Case("a pass in place", "ping_pong", "two arrays in turn"),
    "edge_clamp": Case("stencil, clamped edge", "stencil", "default edge"),
    "edge_zero": Case("stencil, zero edge", "stencil", "default edge"),
    "edge_wrap": Case("stencil, wrapped edge", "stencil", "default edge"),
    "edge_mirror": Case("stencil, mirrored edge", "stencil", "default edge"),
    "checked": Case("stencil, --checked", "unchecked", "unchecked"),
    "timer": Case("stencil inside a timer", "awaited", "with gpcogl_finish"),
    "adopted": Case("stencil in an adopted context", "stencil", "own context"),
    "buffer_put": Case("buffer_put, n * n floats"),
    "buffer_get": Case("buffer_get, n * n floats"),
    "counter_set": Case("setting a counter"),
    "counter_read": Case("reading a counter"),
    "frames_async": Case("a frame, asynchronous", "frames_blocking", "blocking"),
    "pinned_frames_async": Case(
        "a frame in gpcogl_host_alloc memory, asynchronous", "pinned_frames_blocking", "blocking"
    ),
}


def compared(results: Results, name: str, **wanted: object) -> list[Row]:
    """A case's rows, each with its titles and its reference's seconds."""
    case, rows = CASES[name], []
    for row in results.select("primitives", name=name, **wanted):
        rows.append(row | {"title": case.title})
        for reference in results.select("primitives", name=case.reference, size=row["size"]):
            if "gpcogl" in reference:
                rows[-1] |= {"reference": reference["gpcogl"], "against": case.reference_title}
    return rows
