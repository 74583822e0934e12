"""Times the live page in headless Chromium: `python3 bench/play.py CAROM [ratio|frames]`."""

import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "viz"))
from browser import Page
from command import Carom
from live import Live

FRAME_MILLISECONDS = 1000 / 60

# Runs the page's scene in a worker of its own, in equal steps that each send a picture's data, as playing does.
# Gives the milliseconds of each step.
STEP_THROUGH = """
const [until, steps, done] = arguments;
const worker = new Worker(URL.createObjectURL(new Blob([document.getElementById("engine").text])));
const call = (call, order) => new Promise((resolve) => {
  worker.onmessage = ({ data }) => resolve(data.result);
  worker.postMessage({ call, order });
});
const order = { seconds: 1e9, keptActs: 0, newActs: [], chart: { from: Infinity, every: 0 } };
(async () => {
  await call("load", { name: "scene", text: document.getElementById("scene-text").value, passes: [] });
  const times = [];
  for (let step = 1; step <= steps; step++) {
    const start = performance.now();
    await call("reach", { ...order, time: until * (step / steps) });
    times.push(performance.now() - start);
  }
  worker.terminate();
  done(times);
})();
"""


def gas(count: int) -> str:
    return f"[[fill]]\ncount = {count}\narea_fraction = 0.3\ntemperature = 1\n"


def pile(count: int) -> str:
    """Dropped from a loose lattice, to lie 20 deep."""
    world = f"size = [{count / 20}, 40]\ngravity = [0, -9.81]\nrestitution = 0.5\nfriction = 0.3"
    return f"[world]\n{world}\n[[fill]]\ncount = {count}\nradius = [0.4, 0.5]\njitter = 0.05\n"


def step_through(live: Live, scene: str, until: float, steps: int) -> list[float]:
    live.open(scene)
    return list(live.page.driver.execute_async_script(STEP_THROUGH, until, steps))


def print_ratios(live: Live) -> None:
    print("scene      native time over the page's, in turn")
    for name, scene, until in [("gas 20000", gas(20000), 150), ("pile 2000", pile(2000), 5)]:
        ratios = []
        for _ in range(5):
            page = sum(step_through(live, scene, until, 10)) / 1000
            ratios.append(live.carom.summary(scene, "--until", until, "--threads", 1)["run_seconds"] / page)
        print(name, *(f"{ratio:5.2f}" for ratio in sorted(ratios)))


def print_frames(live: Live) -> None:
    print("scene        ms a frame, in the slowest second")
    for make, counts, step, frames in [
        (gas, [25000, 50000, 100000], 0.1, 120),
        (pile, [2500, 5000, 10000], 1 / 60, 300),
    ]:
        for count in counts:
            times = step_through(live, make(count), step * frames, frames)
            slowest = max(sum(times[first : first + 60]) / 60 for first in range(0, frames, 60))
            print(f"{make.__name__:4} {count:6}  {slowest:5.1f}{'' if slowest < FRAME_MILLISECONDS else '  too slow'}")


def main(program: str, part: str = "ratio") -> None:
    page = Page()
    page.driver.set_script_timeout(300)
    try:
        with tempfile.TemporaryDirectory() as folder:
            live = Live(Carom(Path(program).resolve(), Path(folder)), page)
            {"ratio": print_ratios, "frames": print_frames}[part](live)
    finally:
        page.driver.quit()


if __name__ == "__main__":
    main(*sys.argv[1:])
