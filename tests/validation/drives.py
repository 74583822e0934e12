"""The checks of warm walls, shear and growth."""

import itertools
import math
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from validate import Validation


def contact_value(area_fraction: float) -> float:
    """g(r) at contact, by Henderson's formula. It is good to 0.2 % up to an area fraction of 0.3."""
    return (1 - 7 * area_fraction / 16) / (1 - area_fraction) ** 2


def warm_walls(validation: "Validation") -> None:
    side, count, temperature = 60, 200, 2
    duration, allowed = (2e4, 0.03) if validation.quick else (3e5, 0.01)
    sides = ", ".join(f"{name}.temperature = {temperature}" for name in ("left", "right", "bottom", "top"))
    (validation.folder / "warm.toml").write_text(
        f"world.size = [{side}, {side}]\nside = {{ {sides} }}\n"
        f"run = {{ until = {duration}, measure_from = 1000 }}\nfill = [{{ count = {count}, temperature = 0.5 }}]\n"
    )
    result = validation.run("warm.toml", {}, "--threads=1", "--speeds=warm.csv", "--bins=200", "--sample-every=10")
    bins = validation.table("warm.csv")
    total, first, second, _, fourth = (sum(row["count"] * row["speed"] ** power for row in bins) for power in range(5))
    validation.judge("T between walls at 2", second / total / 2, temperature, allowed * temperature, "Maxwell")
    ratio = first / math.sqrt(second * total)
    validation.judge("Mean speed over its rms there", ratio, math.sqrt(math.pi) / 2, allowed / 5, "Maxwell")
    validation.judge("Mean v⁴ over the squared mean v² there", fourth * total / second**2, 2, 2 * allowed, "Maxwell")
    # Centres keep half a diameter from each side, and the force is spread over the whole of it.
    density = count / (side - 1) ** 2
    fraction = density * math.pi / 4
    pressure = density * temperature * (1 + 2 * fraction * contact_value(fraction)) * (side - 1) / side
    validation.judge("Pressure there", result["pressure"], pressure, allowed * pressure, "Henderson")


def viscosity(validation: "Validation") -> None:
    fraction, rate = 0.3, 0.1
    settings: dict[str, object] = {"world.restitution": 1, "world.shear_rate": rate, "fill.0.temperature": 1}
    settings |= {"thermostat.kind": "rescale", "thermostat.temperature": 1, "thermostat.interval": 1}
    settings |= {"fill.0.count": 2000, "fill.0.area_fraction": fraction, "run.until": 700 if validation.quick else 5000}
    measured = -validation.run("shear", settings)["stress"][0][1] / rate
    chi = contact_value(fraction)
    y = 2 * fraction * chi
    enskog = 0.511 / math.sqrt(math.pi) * (1 + y + 0.8729 * y**2) / chi
    validation.judge(f"Viscosity at φ = {fraction}, shear rate {rate}", measured, enskog, 0.05 * enskog, "Enskog")


def mean_contacts(balls: list[tuple[float, float, float]], side: float) -> float:
    """Of the balls that are left once those with under three contacts have been taken away, again and again."""
    touch = 1e-4  # The count is level from here to 1e-3. A smaller gap leaves out the weakest contacts.
    pairs = [
        (one, other)
        for (one, a), (other, b) in itertools.combinations(enumerate(balls), 2)
        if math.hypot(math.remainder(a[0] - b[0], side), math.remainder(a[1] - b[1], side)) - a[2] - b[2] < touch
    ]
    while True:
        ends = [ball for pair in pairs for ball in pair]
        held = {ball for ball in set(ends) if ends.count(ball) >= 3}
        if len(held) == len(set(ends)):
            return len(ends) / max(len(held), 1)
        pairs = [pair for pair in pairs if held.issuperset(pair)]


def jamming(validation: "Validation") -> None:
    for seed in range(1, 2 if validation.quick else 4):
        seeds: dict[str, object] = {"fill.0.seed": 2 * seed - 1, "fill.1.seed": 2 * seed}
        result = validation.run("jamming", seeds, "--threads=1", "--final=jammed.csv")
        balls = [(float(row["x"]), float(row["y"]), float(row["radius"])) for row in validation.rows_of("jammed.csv")]
        where = f"256 disks, 1 : 1.4, seed {seed}"
        validation.judge(f"φ at the jam of {where}", result["area_fraction"], 0.8465, 0.0065, "Published range")
        validation.judge("Contacts there, rattlers aside", mean_contacts(balls, 32), 4, 0.1, "Isostaticity")
