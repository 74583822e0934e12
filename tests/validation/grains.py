"""The checks of a heated gas and of a heap."""

import math
from statistics import fmean
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from validate import State, Validation


def heated_gas(validation: "Validation", state: "State", restitution: float) -> None:
    """From rest, under the heating that makes up for the loss at a temperature of 1."""
    heating = (1 - restitution**2) / 2 * state.collision_rate(state.pressure)
    count, duration = (2000, 15 / heating) if validation.quick else (10_000, 40 / heating)
    (validation.folder / "heated.toml").write_text(
        f"world = {{ periodic = [true, true], restitution = {restitution} }}\n"
        f'thermostat = {{ kind = "white_noise", heating = {heating} }}\n'
        f"run.until = {duration}\nfill = [{{ count = {count}, area_fraction = {state.area_fraction} }}]\n"
    )
    validation.run("heated.toml", {}, "--series=heated.csv")
    temperature = fmean(row["temperature"] for row in validation.table("heated.csv") if row["time"] * heating > 5)
    what = f"T under white noise, e = {restitution}, φ = {state.area_fraction:.4g}"
    validation.judge(what, temperature, 1, 0.03, "Heating equals loss")


def heap(validation: "Validation", rolling_friction: float) -> tuple[float, float]:
    """Returns its angle in degrees, and the furthest that any grain then moves, in diameters."""
    settings: dict[str, object] = {"world.rolling_friction": rolling_friction, "run.until": 1100}
    validation.run("heap", settings, "--threads=1", "--frames=heap.csv", "--frame-every=100")
    lines = (validation.folder / "heap.csv").read_text().splitlines()
    rows = [dict(zip(lines[0].split(","), line.split(","), strict=True)) for line in lines[1:]]
    first, last = (
        {row["id"]: (float(row["x"]), float(row["y"])) for row in rows if row["time"] == time}
        for time in ("100", "1100")
    )
    creep = max(math.dist(place, last.get(grain, (math.inf, 0))) for grain, place in first.items())
    # The table is full, and a triangle is three times as high as its centre of mass.
    return math.degrees(math.atan(3 * fmean(y for _, y in first.values()) / 20)), creep


def heaps(validation: "Validation") -> None:
    last = 0.0
    creeps = []
    for rolling_friction in (0, 0.05, 0.2):
        angle, creep = heap(validation, rolling_friction)
        validation.judge_rise(f"Angle of the heap in degrees, rolling friction {rolling_friction}", angle, last)
        last = angle
        creeps.append(creep)
    validation.judge("Furthest move of a grain in them from time 100 to 1100", max(creeps), 0, 1e-3, "It stands")
