#!/usr/bin/env python3
"""Compares Carom with published values and with kinetic theory, through its command line."""

import argparse
import csv
import json
import math
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import drives
import grains
from plots import Axis, Plot, sheet

ROOT = Path(__file__).resolve().parents[2]
TABLE_HEAD = "| Quantity | Measured | Expected | Allowed | Source | Result |\n|---|---|---|---|---|---|"
LARGEST_ERROR = 1e-3
# Collisions per disk before the averages begin.
SETTLING = 200


@dataclass(frozen=True)
class State:
    """A published pressure, in units of kT over the squared diameter."""

    area_fraction: float
    pressure: float
    source: str
    count: int | None = None  # None for an infinite system.
    error: float = 0

    @property
    def density(self) -> float:
        return 4 * self.area_fraction / math.pi

    def collision_rate(self, pressure: float) -> float:
        return 4 * (pressure / self.density - 1) / math.sqrt(math.pi)


def infinite(density: float, compressibility: float) -> State:
    return State(density * math.pi / 4, density * compressibility, "Kolafa and Rottner")


DILUTE, MIDDLING, DENSE = infinite(0.4, 2.151439), infinite(0.6, 3.663691), infinite(0.8, 7.476491)
THIN = State(0.05, 0.2 / math.pi * (1 + 2 * 0.05 + 3.128 * 0.05**2), "The virial series")
FEW = State(0.65, 6.901074, "Li et al.", 72, 7.1e-5)
HUNDREDS = State(0.67, 7.986779, "Li et al.", 870, 2.5e-5)
MELTING = State(0.698, 9.17059, "Engel et al.", 256**2, 1.8e-4)


class Validation:
    def __init__(self, program: Path, folder: Path, quick: bool) -> None:
        self.program, self.folder, self.quick = program, folder, quick
        self.rows: list[str] = []
        self.plots: list[Plot] = []
        self.passed = True

    def run(self, example: str, settings: dict[str, object], *options: str) -> Any:
        overrides = [f"--set={key}={json.dumps(value)}" for key, value in settings.items()]
        command = [str(self.program), "run", example, "--json", *overrides, *options]
        return json.loads(subprocess.run(command, cwd=self.folder, check=True, stdout=subprocess.PIPE).stdout)

    def rows_of(self, name: str) -> list[dict[str, str]]:
        with (self.folder / name).open(newline="") as file:
            return list(csv.DictReader(file))

    def table(self, name: str) -> list[dict[str, float]]:
        return [{key: float(cell) for key, cell in row.items()} for row in self.rows_of(name)]

    def fluid(self, state: State, count: int, collisions: float, *options: str, seed: int = 1) -> Any:
        rate = state.collision_rate(state.pressure)
        duration = 2 * collisions / count / rate
        start = max(SETTLING / rate, duration / 10)
        settings: dict[str, object] = {"fill.0.count": count, "fill.0.area_fraction": state.area_fraction}
        settings |= {"fill.0.seed": seed, "run.measure_from": start, "run.until": start + duration}
        return self.run("equation-of-state", settings, *options)

    def judge(self, what: str, value: float, expected: float, allowed: float, source: str, error: float = 0) -> None:
        verdict = "pass" if abs(value - expected) <= allowed else "FAIL"
        if not self.quick and error > LARGEST_ERROR * expected:
            verdict = "FAIL: error over 0.1 %"
        self.passed &= verdict == "pass"
        measured = f"{value:.6g}" + (f" ± {error:.2g}" if error else "")
        self.rows.append(f"| {what} | {measured} | {expected:.7g} | {allowed:.2g} | {source} | {verdict} |")
        print(self.rows[-1], flush=True)

    def judge_rise(self, what: str, value: float, last: float) -> None:
        self.passed &= value > last
        verdict = "pass" if value > last else "FAIL"
        self.rows.append(f"| {what} | {value:.3g} | Over {last:.3g} | | It grows | {verdict} |")
        print(self.rows[-1], flush=True)

    def pressure(self, state: State, collisions: float) -> tuple[float, float]:
        """Returns the deviation and its error, in per cent."""
        count = state.count or (2000 if self.quick else 10_000)
        result = self.fluid(state, count, collisions)
        pressure, error = result["pressure"], result["pressure_error"]
        finite_size = 0 if state.count else state.pressure / count
        allowed = 3 * math.hypot(error, state.error) + finite_size
        where = f"N = {count}, φ = {state.area_fraction:.4g}"
        self.judge(f"P*, {where}", pressure, state.pressure, allowed, state.source, error)
        if state.count is None:
            rate = state.collision_rate(state.pressure)
            allowed = state.collision_rate(state.pressure + allowed) - rate
            self.judge(f"Collision rate, {where}", result["collision_rate"], rate, allowed, "Kinetic theory")
        return 100 * (pressure / state.pressure - 1), 100 * error / state.pressure

    def pressures(self, melting_collisions: float) -> None:
        runs = [(DILUTE, 5e6), (MIDDLING, 5e6), (DENSE, 1e7), (FEW, 2e7), (HUNDREDS, 2e7)]
        if self.quick:
            runs = [(MIDDLING, 5e5), (FEW, 5e5)]
        if melting_collisions:
            runs.append((MELTING, melting_collisions))
        results = [self.pressure(state, collisions) for state, collisions in runs]
        points = [(state.area_fraction, result[0]) for (state, _), result in zip(runs, results, strict=True)]
        x = Axis("area fraction", [0.3, 0.4, 0.5, 0.6, 0.7])
        y = Axis("deviation, per cent", [-0.2, -0.1, 0, 0.1, 0.2])
        errors = [error for _, error in results]
        self.plots.append(Plot("Pressure against published values", x, y, points, [(0.3, 0), (0.7, 0)], errors))

    def error_bars(self, state: State, count: int, collisions: float) -> list[float]:
        """Repeats a short run over seeds. Returns each one's distance from their mean, in its own errors."""
        seeds = range(100, 112 if self.quick else 148)
        results = [self.fluid(state, count, collisions, "--threads=1", seed=seed) for seed in seeds]
        mean = sum(result["pressure"] for result in results) / len(results)
        scores: list[float] = [(result["pressure"] - mean) / result["pressure_error"] for result in results]
        scatter = math.sqrt(sum(score**2 for score in scores) / (len(scores) - 1))
        what = f"Scatter of {len(scores)} seeds over their errors, N = {count}, φ = {state.area_fraction:.4g}"
        self.judge(what, scatter, 1, 3 / math.sqrt(2 * (len(scores) - 1)), "Statistics")
        return scores

    def honest_errors(self) -> None:
        scores = self.error_bars(MIDDLING, 200, 5e4 if self.quick else 1e5)
        if not self.quick:
            scores += self.error_bars(FEW, 72, 4e5)
        points = [(score, (rank + 0.5) / len(scores)) for rank, score in enumerate(sorted(scores))]
        curve = [(step / 10, (1 + math.erf(step / 10 / math.sqrt(2))) / 2) for step in range(-40, 41)]
        x = Axis("deviation of a seed, in its own standard errors", [-4, -2, 0, 2, 4])
        y = Axis("share of seeds below", [0, 0.25, 0.5, 0.75, 1])
        self.plots.append(Plot("Errors against the normal distribution", x, y, points, curve))

    def rayleigh(self) -> None:
        self.fluid(DILUTE, 4000, 2e5 if self.quick else 2e6, "--speeds=speeds.csv", "--bins=100")
        bins = self.table("speeds.csv")
        total, first, second = (sum(row["count"] * row["speed"] ** power for row in bins) for power in range(3))
        ratio = first / math.sqrt(second * total)
        self.judge("Mean speed over its root mean square", ratio, math.sqrt(math.pi) / 2, 1e-3, "Rayleigh")
        points = [(row["speed"], row["density"]) for row in bins if row["speed"] < 4]
        curve = [(step / 20, step / 20 * math.exp(-((step / 20) ** 2) / 2)) for step in range(81)]
        x, y = Axis("speed", [0, 1, 2, 3, 4]), Axis("probability density", [0, 0.2, 0.4, 0.6, 0.8])
        self.plots.append(Plot("Speeds against the Rayleigh distribution", x, y, points, curve))

    def cooling(self, state: State, restitution: float) -> list[tuple[float, float]]:
        """Returns the temperature against time, in units of Haff's t0."""
        cooling_time = 4 / (1 - restitution**2) / state.collision_rate(state.pressure)
        settings: dict[str, object] = {"fill.0.area_fraction": state.area_fraction, "world.restitution": restitution}
        settings |= {"fill.0.count": 10_000, "run.until": 2 * cooling_time}
        self.run("cooling", settings, "--series=cooling.csv", f"--sample-every={cooling_time / 10}")
        points = [(row["time"] / cooling_time, row["temperature"]) for row in self.table("cooling.csv")]
        worst = max((temperature * (1 + age) ** 2 for age, temperature in points), key=lambda ratio: abs(ratio - 1))
        what = f"T over Haff's at its furthest up to 2 t0, e = {restitution}, φ = {state.area_fraction:.4g}"
        self.judge(what, worst, 1, 0.05, "Haff's law")
        return points

    def haff(self) -> None:
        points = self.cooling(THIN, 0.9)
        if not self.quick:
            points += self.cooling(DILUTE, 0.98)
        curve = [(step / 10, (1 + step / 10) ** -2) for step in range(21)]
        x, y = Axis("time over t0", [0, 0.5, 1, 1.5, 2]), Axis("T / T0", [0.1, 0.2, 0.5, 1], logarithmic=True)
        self.plots.append(Plot("Cooling against Haff's law", x, y, points, curve))

    def floor(self) -> None:
        count, gravity, duration = 200, 0.05, 4e3 if self.quick else 4e4
        (self.folder / "floor.toml").write_text(
            f"world = {{ size = [40, 1000], periodic = [true, false], gravity = [0, {-gravity}] }}\n"
            f"run = {{ until = {duration}, side_forces = true }}\n"
            f"fill = [{{ count = {count}, region = [[0, 0], [40, 40]], temperature = 1 }}]\n"
        )
        force = -self.run("floor.toml", {}, "--threads=1")["forces"]["bottom"][1]
        # The floor's impulse differs from the weight's by the last momentum, which scatters by sqrt(N m kT).
        self.judge("Mean force on the floor", force, count * gravity, 4 * math.sqrt(count) / duration, "N m g")


def update_docs(validation: Validation) -> None:
    page = ROOT / "docs" / "validation.md"
    before, rest = page.read_text().split(TABLE_HEAD)
    after = rest[rest.index("\n\n") :]
    page.write_text(before + "\n".join([TABLE_HEAD, *validation.rows]) + after)
    page.with_suffix(".svg").write_text(sheet(validation.plots))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--carom", type=Path, default=ROOT / "build" / "carom", help="the program to check")
    parser.add_argument("--melting", type=float, default=0, metavar="COLLISIONS", help="add the state at φ = 0.698")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--quick", action="store_true", help="the short runs that are part of the tests")
    mode.add_argument("--update-docs", action="store_true", help="rewrite the table and plots of docs/validation.md")
    arguments = parser.parse_args()
    if not arguments.carom.is_file():
        parser.error(f"{arguments.carom} is not there: ./run --version builds it")
    with tempfile.TemporaryDirectory() as folder:
        validation = Validation(arguments.carom.resolve(), Path(folder), arguments.quick)
        print(TABLE_HEAD)
        validation.pressures(arguments.melting)
        validation.honest_errors()
        validation.rayleigh()
        validation.haff()
        validation.floor()
        drives.warm_walls(validation)
        drives.viscosity(validation)
        drives.jamming(validation)
        grains.heated_gas(validation, THIN, 0.9)
        if not arguments.quick:
            grains.heated_gas(validation, DILUTE, 0.98)
            grains.heaps(validation)
    if arguments.update_docs:
        update_docs(validation)
    return 0 if validation.passed else 1


if __name__ == "__main__":
    sys.exit(main())
