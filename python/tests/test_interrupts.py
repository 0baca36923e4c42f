"""Ctrl-C, wherever it comes."""

import itertools
import sys
from collections.abc import Callable
from types import FrameType
from typing import Any

import numpy as np
import pytest
from support import SCALE, assert_same, noise, run_script

from gpcogl import Context

# The timer's signal stands for Ctrl-C. The limits count calls, so a slow machine only takes longer.
SLOW = """
import signal, time, numpy as np, gpcogl
signal.signal(signal.SIGALRM, signal.default_int_handler)
ctx = gpcogl.Context()
k = ctx.compile('''#version 140
    uniform sampler2DRect a; uniform int turns; out float o;
    void main() {
        float x = gl_FragCoord.x;
        for (int i = 0; i < turns; i++) x = sin(x + float(i));
        o = texture(a, gl_FragCoord.xy).r + 1.0 + floor(abs(x) / 1e6);
    }''')
a, turns, seconds = ctx.zeros((512, 512)), 1, 0.0
while seconds < 0.05:
    turns *= 2
    with ctx.timer() as first: k(a, a=a, turns=turns)
    with ctx.timer() as second: k(a, a=a, turns=turns)
    seconds = min(first.seconds, second.seconds)
a.clear()
"""


def test_an_endless_loop_of_calls_is_interrupted_with_little_queued() -> None:
    script = """
for _ in range(200): k(a, a=a, turns=1)
a.clear()
calls = 0
signal.setitimer(signal.ITIMER_REAL, 10 * seconds)
try:
    while True:
        k(a, a=a, turns=turns)
        calls += 1
except KeyboardInterrupt:
    print(calls < 200, int(a.reduce("min")) - calls in (0, 1))
"""
    assert run_script(SLOW + script) == "True True"


@pytest.mark.parametrize("recorded", [1, 1000])
def test_an_endless_replay_is_interrupted_with_little_queued(recorded: int) -> None:
    script = f"""
with ctx.record() as step:
    for _ in range({recorded}): k(a, a=a, turns=turns)
signal.setitimer(signal.ITIMER_REAL, 10 * seconds)
try:
    step(10**9)
except KeyboardInterrupt:
    print(0 < a.reduce("min") == a.reduce("max") < 200)
"""
    assert run_script(SLOW + script) == "True"


def test_an_interrupt_is_not_lost_while_a_dropped_ticket_waits() -> None:
    script = """
out = np.zeros(a.shape, np.float32)
signal.setitimer(signal.ITIMER_REAL, 3 * seconds)
end = time.monotonic() + 3 * seconds + 10
try:
    while time.monotonic() < end:
        k(a, a=a, turns=turns)
        a.get_async(out)
except KeyboardInterrupt:
    print(out.min() == out.max())
"""
    assert run_script(SLOW + script) == "True"


def interrupt_at(step: int, action: Callable[[], object]) -> bool:
    """Runs `action`, with an interrupt at that line of the package. Returns whether it came."""
    steps = itertools.count()

    def trace(frame: FrameType, event: str, _: object) -> Any:
        is_ours = frame.f_globals.get("__package__") == "gpcogl"
        # Python takes no signal on the way into a finalizer's `try`, or on the way out.
        if (
            is_ours
            and event == "line"
            and frame.f_code.co_name != "_finalize"
            and next(steps) == step
        ):
            raise KeyboardInterrupt
        return trace

    try:
        sys.settrace(trace)
        action()
        sys.settrace(None)
    except KeyboardInterrupt:
        return True
    return False


@pytest.mark.parametrize(
    "action",
    [
        "k(out, a=a, gain=2)",
        "ticket.wait()",
        "a.get_async(host)",
        "a.put_async(x)",
        "ctx.array(x)[1:]",
    ],
)
def test_objects_survive_an_interrupt_at_any_line(ctx: Context, action: str) -> None:
    x = noise((300, 300))
    k, a, out, host = ctx.compile(SCALE), ctx.array(x), ctx.zeros(x.shape), x.copy()
    for step in itertools.count():
        ticket = a.get_async()
        names = {"ctx": ctx, "k": k, "a": a, "out": out, "x": x, "host": host, "ticket": ticket}
        was_interrupted = interrupt_at(step, eval(f"lambda: {action}", names))
        k(out, gain=step, a=a)
        assert_same([ticket.wait(), out, host], np.stack([x, step * x, x]))
        if not was_interrupted:
            break
    assert step > 3
