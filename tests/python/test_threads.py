"""Threads, forks and exits, each in a Python of its own."""

import os
import signal
import subprocess
import sys

import pytest

PRELUDE = """
import os, signal, threading, time
from concurrent.futures import ThreadPoolExecutor
import carom
signal.signal(signal.SIGINT, signal.default_int_handler)
def gas(count=2000, threads=0):
    return carom.load("gas", set={"fill.0.count": count}, threads=threads).world
def interrupt_soon():
    threading.Timer(0.2, signal.pthread_kill, [threading.get_ident(), signal.SIGINT]).start()
"""


def python(program: str) -> subprocess.CompletedProcess[str]:
    command = [sys.executable, "-c", PRELUDE + program]
    return subprocess.run(command, capture_output=True, text=True, timeout=60, check=False)


@pytest.mark.parametrize("work", ["world.advance(1e9)", "[world.advance(0.01) for _ in range(10**9)]"])
def test_ctrl_c_stops_a_sweep_on_threads_and_not_the_next(work: str) -> None:
    result = python(f"""
try:
    with ThreadPoolExecutor(2) as pool:
        futures = [pool.submit(lambda world: {work}, gas()) for _ in range(5)]
        interrupt_soon()
        futures[0].result()
except KeyboardInterrupt:
    print([type(future.exception()).__name__ for future in futures])
print(ThreadPoolExecutor().submit(gas().advance, 1).result())""")
    assert (result.stdout, result.stderr) == (f"{['KeyboardInterrupt'] * 5}\nNone\n", "")


def test_ctrl_c_ends_a_program_whose_threads_advance() -> None:
    result = python("future = ThreadPoolExecutor().submit(gas().advance, 1e9)\ninterrupt_soon()\nfuture.result()")
    assert result.returncode == -signal.SIGINT


def test_python_can_exit_while_threads_advance() -> None:
    result = python("""
def in_steps(world):
    while True:
        world.advance(1e-3)
class SlowToGo:
    def __del__(self, sleep=time.sleep):
        sleep(0.3)
threading.Thread(target=gas(50000).advance, args=[1e9], daemon=True).start()
threading.Thread(target=in_steps, args=[gas()], daemon=True).start()
time.slow = SlowToGo()
time.sleep(0.1)""")
    assert (result.returncode, result.stderr) == (0, "")


def test_more_threads_than_cores_print_nothing() -> None:
    result = python("gas().advance(1)\ngas(threads=os.cpu_count() + 3).advance(1)\ngas(threads=1024).advance(1)")
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="There are no workers on one core")
def test_a_forked_child_has_threads_of_its_own() -> None:
    result = python("""
world = gas(50000, threads=2)
world.advance(0.5)
child = os.fork()
world.advance(0.5)
if child:
    os.wait()
print(len(os.listdir("/proc/self/task")) > 1, carom.summarize(world).state_hash, flush=True)""")
    child, parent = result.stdout.splitlines()
    assert child == parent and child.startswith("True")


def test_a_world_that_was_advancing_at_a_fork_is_refused_in_the_child() -> None:
    result = python("""
world = gas()
threading.Thread(target=world.advance, args=[1e9], daemon=True).start()
time.sleep(0.2)
if os.fork() == 0:
    world.time()
os.wait()""")
    assert "another thread was using this world" in result.stderr
