import gc
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support import SCALE, assert_same, noise

import gpcogl
from gpcogl import Context

ADD = """#version 430
uniform sampler2DRect a;
layout(std430, binding = 5) buffer B { float addend; };
out float result;
void main() { result = texture(a, gl_FragCoord.xy).r + addend; }
"""


def is_alive(ctx: Context, id: object) -> bool:
    gc.collect()
    return bool(gpcogl.lib.gpcogl_array_is_valid(ctx.pointer, id))


@pytest.mark.parametrize("times", [0, 1, 7, np.int8(3)])
def test_a_replay_makes_the_calls_that_often(ctx: Context, times: int) -> None:
    x = noise((3, 4))
    k, u, v = ctx.compile(SCALE), ctx.array(x), ctx.zeros(x.shape)
    with ctx.record() as step:
        k(v, a=u, gain=2)
        k(u, a=v)
    assert_same([u, v], np.stack([x, 0 * x]))
    step(times)
    step()
    assert_same(u, x * 4 ** (int(times) + 1))


def test_it_keeps_what_its_calls_use_until_it_is_closed(ctx: Context) -> None:
    x = noise((3, 4))
    out, total = ctx.zeros(x.shape), ctx.zeros((1, 1))
    a, b, c, d, e, f = arrays = [ctx.array(x) for _ in range(6)]
    counter = ctx.counter(6)
    with ctx.record() as step:
        ctx.zeros((2, 2))
        a.clear()
        b.set_edge("wrap")
        c.scan(ctx.zeros(x.shape))
        d[1:].reduce_to(total[0, 0])
        ctx.compile(SCALE)(out, a=e, gain=3)
        out[:1] = f[:1]
        counter.value = 4
    ids = [array.id for array in arrays]
    ctx.counter(6)
    del a, b, c, d, e, f, arrays, counter
    assert all(is_alive(ctx, id) for id in ids)
    step(2)
    assert_same(out, x * np.float32([[1], [3], [3]]))
    assert total[0, 0].get() == x[1:].sum()
    step.close()
    assert not any(is_alive(ctx, id) for id in ids)
    with pytest.raises(gpcogl.HandleError, match="recording"):
        step()


def test_a_buffer_is_bound_by_the_replay_and_stays_there(ctx: Context) -> None:
    k, a = ctx.compile(ADD), ctx.zeros((1, 1))
    ctx.buffer(5, np.float32([1]))
    other = ctx.buffer(8, np.float32([100]))
    with ctx.record() as step:
        k(a, a=a)
        other.bind(5)
    ctx.buffer(8, np.float32([0]))
    k(a, a=a)
    step(3)
    del step, other
    gc.collect()
    k(a, a=a)
    assert a[0, 0].get() == 1 + 1 + 100 + 100 + 100


def test_a_replay_can_be_recorded(ctx: Context) -> None:
    a = ctx.array([[1]], np.float32)
    with ctx.record() as inner:
        ctx.compile(SCALE)(a, a=a, gain=2)
    with ctx.record() as outer:
        inner(3)
        with pytest.raises(gpcogl.LimitError):
            inner(10**18)
    inner.close()
    gc.collect()
    outer(2)
    assert a[0, 0].get() == 64


def test_a_refused_call_leaves_the_recording_whole(ctx: Context) -> None:
    k, a = ctx.compile(SCALE), ctx.array([[1]], np.float32)
    refused: list[Callable[[], object]] = [
        a.get,
        a.get_async,
        a.reduce,
        lambda: a.put(5),
        lambda: ctx.array([[1.0]]),
        lambda: ctx.counter(0),
        ctx.record().__enter__,
    ]
    with ctx.record() as step:
        with pytest.raises(gpcogl.BindingError, match="float gain"):
            k(a, a=a)
        for call in refused:
            k(a, a=a, gain=2)
            with pytest.raises(gpcogl.ArgumentError, match="recording"):
                call()
        with pytest.raises(gpcogl.HandleError, match="not ended"):
            step()
        ctx.compile(SCALE)(a, a=a, gain=3)
    gc.collect()
    step()
    assert a[0, 0].get() == 3 * 2 ** len(refused)


@pytest.mark.parametrize(
    ("copy", "why"),
    [
        ("a.put(floats)", "dtypes differ"),
        ("floats.put(a)", "dtypes differ"),
        ("a.put(row)", "sizes differ"),
        ("small.put(six)", "whole words"),
        ("six.put(small[:1], start=1)", "whole words"),
        ("ctx.array(a, np.uint32)", "NumPy wraps"),
        ("ctx.array(volume[:, 1])", "axes would change"),
        ("ctx.array(foreign)", "different contexts"),
        ("row.put(row)", "Buffer is taken as host data"),
    ],
)
def test_a_copy_through_the_host_says_why_it_is_not_recorded(
    ctx: Context, copy: str, why: str
) -> None:
    with Context() as other:
        names = {
            "ctx": ctx,
            "np": np,
            "a": ctx.zeros((2, 3), np.int32),
            "small": ctx.zeros((2, 3), np.uint8),
            "volume": ctx.zeros((2, 2, 2), volume=True),
            "foreign": other.zeros((1, 1)),
            "floats": ctx.buffer(None, np.zeros(6, np.float32)),
            "row": ctx.buffer(None, np.zeros(3, np.int32)),
            "six": ctx.buffer(None, np.zeros(6, np.uint8)),
        }
        with ctx.record(), pytest.raises(gpcogl.ArgumentError, match=f"recording.*because.*{why}"):
            eval(copy, names)


def test_an_exception_drops_the_recording(ctx: Context) -> None:
    k, a = ctx.compile(SCALE), ctx.array([[1]], np.float32)
    with pytest.raises(KeyError), ctx.record() as step:
        k(a, a=a, gain=2)
        raise KeyError
    k(a, a=a, gain=3)
    with pytest.raises(gpcogl.HandleError):
        step()
    assert a[0, 0].get() == 3


def test_times_that_make_no_sense(ctx: Context) -> None:
    with ctx.record() as nothing:
        pass
    nothing(2**62)
    for times, error in [(-1, gpcogl.ArgumentError), (1.0, TypeError), (2**63, OverflowError)]:
        with pytest.raises(error, match="times"):
            nothing(times)


def test_a_closed_array_or_context_is_refused() -> None:
    with Context() as ctx:
        a, b = ctx.array([[1]], np.float32), ctx.zeros((1, 1))
        with ctx.record() as step:
            a.clear()
            b.clear()
        b.close()
        with pytest.raises(gpcogl.HandleError, match="call 2 of the recording"):
            step()
        assert a[0, 0].get() == 1
        with pytest.raises(gpcogl.HandleError, match="context"), ctx.record():
            ctx.close()
    with pytest.raises(gpcogl.HandleError, match="context"):
        step()


def test_other_threads_are_not_recorded(ctx: Context) -> None:
    k, a = ctx.compile(SCALE), ctx.array([[1]], np.float32)
    with ThreadPoolExecutor(1) as pool, ctx.record() as step:
        for gain in (2, 3):
            k(a, a=a, gain=10)
            pool.submit(k, a, a=a, gain=gain).result()
        assert pool.submit(a[0, 0].get).result() == 6
    step()
    assert a[0, 0].get() == 600
