"""What a world reports."""

import html
from dataclasses import dataclass, field
from typing import Literal


class FixtureId(int):
    """The id of a wall, a peg or a ring. These are numbered apart from the bodies."""


class SourceId(int):
    """The id of a source."""


class SensorId(int):
    """The id of a sensor."""


@dataclass(frozen=True)
class BodyInfo:
    """One body as it stands. Only a block has a size, and its radius is half its diagonal."""

    position: tuple[float, float]
    velocity: tuple[float, float]
    spin: float
    radius: float
    size: tuple[float, float] | None
    mass: float
    name: str
    color: str | None


@dataclass(frozen=True)
class Summary:
    """Totals over a world as it stands, under the names that carom run --json gives them."""

    time: float
    solver: Literal["exact", "contact"]
    balls: int
    collisions: int
    pair_collisions: int
    wall_collisions: int
    guarded_collisions: int
    kinetic_energy: float
    potential_energy: float
    momentum: tuple[float, float]
    temperature: float
    max_overlap: float
    escaped: int
    state_hash: int
    work: float
    area_fraction: float | None
    sensors: dict[str, dict[str, int]] = field(hash=False)


@dataclass(frozen=True)
class Pressure:
    """Force per length, the standard error of that mean, and the mean stress as ((xx, xy), (xy, yy))."""

    mean: float
    error: float
    stress: tuple[tuple[float, float], tuple[float, float]] = ((0, 0), (0, 0))


@dataclass(frozen=True)
class Page:
    """The viewer with frames inside it. A notebook shows it inline, and html is a whole file for a browser."""

    html: str = field(repr=False)

    def _repr_html_(self) -> str:
        style = "width: 100%; height: 600px; border: 0"
        return f'<iframe title="Carom" style="{style}" allowfullscreen srcdoc="{html.escape(self.html)}"></iframe>'
