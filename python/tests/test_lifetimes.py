import gc
import sys
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support import SCALE, assert_same, noise, run_script

import gpcogl
from gpcogl import Context

EVERYTHING = """
import atexit, gc, os, warnings
atexit.register(lambda: last_words())
import numpy as np, gpcogl, support
last_words = lambda: None
ctx = gpcogl.Context()
k, a = ctx.compile(support.SCALE), ctx.array(np.ones((512, 512), np.float32))
k(a, a=a, gain=3)
host = ctx.host_zeros(a.shape)
held = [k, host, a.get_async(host), a.get_async(), ctx.counter(0), gpcogl.Builder()]
with ctx.record() as step: k(a, a=a)
held += [step, held]
"""


def test_collection_frees_an_array_after_its_last_box(ctx: Context) -> None:
    a = ctx.zeros((2, 2))
    id, boxes = a.id, [a[1:]]
    del a
    assert gpcogl.lib.gpcogl_array_is_valid(ctx.pointer, id) == 1
    with ThreadPoolExecutor(1) as pool:
        pool.submit(boxes.clear).result()
    assert gpcogl.lib.gpcogl_array_is_valid(ctx.pointer, id) == 0


def test_objects_outlive_a_dropped_context() -> None:
    x = noise((3, 4))
    a = Context().array(x)
    gc.collect()
    assert_same(a, x)


def test_use_after_close_is_refused(ctx: Context) -> None:
    with ctx.zeros((2, 2)) as freed:
        assert not freed.closed
    with Context() as closed:
        a, k, host = closed.zeros((2, 2)), closed.compile(SCALE), closed.host_zeros((4,))
    closed.close()
    assert closed.closed and a.closed and freed.closed and not host.any()
    for use in (freed.get, a.get, k.explain, closed.finish, closed.flush, lambda: k(a, a=a)):
        with pytest.raises(gpcogl.HandleError):
            use()


def test_collection_races_with_close() -> None:
    with ThreadPoolExecutor(2) as pool, Context() as ctx:
        arrays = [ctx.zeros((4, 4)) for _ in range(500)]
        survivor = arrays[0]
        pool.submit(arrays.clear)
    assert survivor.closed and not arrays


def test_host_memory_and_tickets_outlive_their_context() -> None:
    x = noise((600, 700))
    with Context() as ctx:
        pointer = ctx.pointer
        ticket = ctx.array(x).get_async(ctx.host_zeros(x.shape))
    assert ticket.done()
    view = ticket.wait()[100:]
    del ticket
    gc.collect()
    view += 1
    assert_same(view, x[100:] + 1)
    del view
    assert gpcogl.lib.gpcogl_timer_start(pointer) == -1, "the last view ends the C context"


def test_a_ticket_holds_its_memory(ctx: Context) -> None:
    x = noise((600, 700))
    a, source, out = ctx.zeros(x.shape), x.copy(), np.zeros_like(x)
    ticket, is_alive = a.put_async(source), weakref.ref(source)
    del source
    assert is_alive() is not None
    a.get_async(out)  # dropping the ticket waits
    assert_same(out, x)
    del ticket
    assert is_alive() is None
    with pytest.raises(gpcogl.ArgumentError, match="contiguous"):
        a.get_async(np.asfortranarray(out))


def test_exit_with_everything_alive() -> None:
    script = EVERYTHING + "last_words = lambda: print(held[2].wait().min(), a[0, 0].get())"
    assert run_script(script) == "3.0 3.0"
    assert run_script(EVERYTHING) == ""


def test_a_forked_child() -> None:
    script = """
warnings.simplefilter("ignore")  # about forking with threads
if os.fork() == 0:
    for use in (a.get, ctx.finish, gpcogl.Context):
        try:
            use()
        except gpcogl.DeviceError:
            print("refused", end=" ", flush=True)
    del k, a, host, held
    gc.collect()
    ctx.close()
    raise SystemExit(0)
print(os.wait()[1], held[2].wait().min(), a.get().max())
"""
    assert run_script(EVERYTHING + script) == "refused refused refused 0 3.0 3.0"


def test_waiting_releases_the_gil(ctx: Context) -> None:
    go, ran = threading.Event(), threading.Event()

    def run_when_told() -> None:
        go.wait()
        ran.set()

    other = threading.Thread(target=run_when_told)
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # so the other thread runs only if this one lets go
    try:
        other.start()
        go.set()
        for _ in range(100_000):
            if not ran.is_set():
                ctx.finish()
        assert ran.is_set()
    finally:
        sys.setswitchinterval(interval)
        other.join()
