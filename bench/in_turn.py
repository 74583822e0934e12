#!/usr/bin/env python3
"""Times pairs of runs in turn, on two threads, and prints the median of their ratios.

in_turn.py NEW --against OLD    the same scenes in two builds, which must end in the same state
in_turn.py NEW                  scenes that are watched or awkward, each against its plain twin
"""

import argparse
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

SCENES = Path(__file__).resolve().parent / "scenes"


@dataclass
class Timing:
    whole: float  # The command, from start to exit.
    stepping: float
    bytes_per_ball: float  # At the peak.
    collisions: int
    state_hash: str


def run(program: Path, arguments: list[str]) -> Timing:
    start = time.perf_counter()
    with subprocess.Popen([program, "run", *arguments, "--threads", "2", "--json"], stdout=subprocess.PIPE) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    whole = time.perf_counter() - start
    if status != 0:
        sys.exit(f"{program} failed on {' '.join(arguments)}")
    summary = json.loads(output)
    bytes_per_ball = usage.ru_maxrss * 1024 / summary["balls"]
    return Timing(whole, summary["run_seconds"], bytes_per_ball, summary["collisions"], summary["state_hash"])


def scene(name: str, count: float, until: float, *changes: str) -> list[str]:
    settings = [f"fill.0.count={count:.0f}", f"run.until={until}", *changes]
    return [str(SCENES / f"{name}.toml"), *(word for setting in settings for word in ("--set", setting))]


def compare_builds(new: Path, old: Path, only: str, turns: int) -> None:
    rows = {
        "gas 1e6": scene("gas", 1e6, 5),
        "gas 1e4": scene("gas", 1e4, 300),
        "melting 65536": scene("melting", 65536, 10),
        "melting 1e6": scene("melting", 1e6, 1),
        "thin 1e5": scene("gas", 1e5, 2000, "fill.0.area_fraction=0.001"),
        "set-up and summary 1e6": scene("gas", 1e6, 0),
        "memory 1e7": scene("gas", 1e7, 3),
    }
    print(f"{'':24}{'times as fast':>14}{'million hits/s, old':>21}{'new':>7}{'bytes a ball, old':>19}{'new':>6}")
    for name, arguments in rows.items():
        if not re.search(only, name):
            continue
        pairs = [(run(old, arguments), run(new, arguments)) for _ in range(turns)]
        if len({timing.state_hash for pair in pairs for timing in pair}) > 1:
            sys.exit(f"{name}: the states differ")
        ratio = statistics.median(a.stepping / b.stepping if a.collisions else a.whole / b.whole for a, b in pairs)
        sides = list(zip(*pairs, strict=True))
        rates = [statistics.median(one.collisions and one.collisions / one.stepping for one in side) for side in sides]
        memory = [max(one.bytes_per_ball for one in side) for side in sides]
        print(f"{name:24}{ratio:14.2f}{rates[0] / 1e6:21.1f}{rates[1] / 1e6:7.1f}{memory[0]:19.0f}{memory[1]:6.0f}")


def twins(folder: Path) -> dict[str, tuple[list[str], list[str]]]:
    def written(name: str, text: str, until: float) -> list[str]:
        (folder / f"{name}.toml").write_text(text)
        return [str(folder / f"{name}.toml"), "--until", str(until)]

    def fill(count: float, seed: int = 1) -> str:
        return f"[[fill]]\ncount = {count}\ntemperature = 1\nseed = {seed}\n"

    rows = {}
    for size, count, until in ("1e4", 1e4, 200), ("1e5", 1e5, 20):
        gas = scene("gas", count, until)
        series = ["--series", str(folder / "series.csv")]
        rows[f"series {size}"] = (gas, gas + series)
        brief = scene("gas", count, 5)
        rows[f"series {size}, until 5"] = (brief, brief + series)
        rows[f"side forces {size}"] = (gas, [*gas, "--set", "run.side_forces=true"])
        width = round(1.62 * count**0.5)
        walled = f"[world]\nsize = [{width}, {width}]\n{fill(count)}[[wall]]\npoints = [[9, 9], [9, {width - 9}]]\n"
        rows[f"named wall {size}"] = (written(size, walled, until), written(f"n{size}", walled + "name = 'w'", until))

    periodic = scene("gas", 1e5, 20, "world.periodic=[true, true]")
    rows["drift of 1000"] = (periodic, [*periodic, "--set", "fill.0.velocity=[1000, 0]"])

    box = "[world]\nsize = [520, 520]\n"
    walls = blocks = box + fill(1e5)
    for index in range(50):
        x, y = 100 + 160 * (index % 3), 20 + 30 * (index // 3)
        blocks += f"[[block]]\nposition = [{x}, {y}]\nsize = [120, 2]\nmass = 240\n"
        corners = [[x - 60, y - 1], [x + 60, y - 1], [x + 60, y + 1], [x - 60, y + 1]]
        walls += f"[[wall]]\npoints = {corners}\nclosed = true\n"
    rows["50 long blocks"] = (written("walls", walls, 10), written("blocks", blocks, 10))

    many = box + "".join(fill(10, seed) for seed in range(2000))
    rows["2000 fills of 10"] = (written("one", box + fill(20_000), 100), written("many", many, 100))

    large = scene("gas", 4e6, 1)
    rows["checkpoints 4e6"] = (large, [*large, "--checkpoint", str(folder / "run.ckpt")])
    return rows


def compare_twins(program: Path, only: str, turns: int) -> None:
    print(f"{'':24}{'times as long':>14}{'seconds, plain':>16}{'twin':>7}")
    with tempfile.TemporaryDirectory() as folder:
        for name, (plain, twin) in twins(Path(folder)).items():
            if not re.search(only, name):
                continue
            pairs = [(run(program, plain).whole, run(program, twin).whole) for _ in range(turns)]
            ratio = statistics.median(b / a for a, b in pairs)
            seconds = [statistics.median(side) for side in zip(*pairs, strict=True)]
            print(f"{name:24}{ratio:14.2f}{seconds[0]:16.3f}{seconds[1]:7.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("program", type=Path)
    parser.add_argument("--against", type=Path, metavar="OLD")
    parser.add_argument("--only", default="", metavar="REGEX", help="the rows to run")
    parser.add_argument("--turns", type=int, default=5)
    options = parser.parse_args()
    if options.against:
        compare_builds(options.program.resolve(), options.against.resolve(), options.only, options.turns)
    else:
        compare_twins(options.program.resolve(), options.only, options.turns)


if __name__ == "__main__":
    main()
