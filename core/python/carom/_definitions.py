"""What a world is made from. Each field is the key of the same name in a scene file."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from numpy.typing import ArrayLike


@dataclass(kw_only=True, slots=True)
class _Thing:
    restitution: float | None = None
    friction: float | None = None
    rolling_friction: float | None = None
    name: str = ""


@dataclass(kw_only=True, slots=True)
class _Body(_Thing):
    velocity: ArrayLike = (0, 0)
    mass: float | None = None
    color: str | None = None


@dataclass(kw_only=True, slots=True)
class Ball(_Body):
    """One ball. Its mass is 1 unless mass or density is given."""

    position: ArrayLike
    spin: float = 0
    radius: float = 0.5
    density: float | None = None


@dataclass(kw_only=True, slots=True)
class Balls:
    """A ball for each row of position. Any other number is one for all, or an array with one for each."""

    position: ArrayLike
    velocity: ArrayLike = (0, 0)
    spin: ArrayLike = 0
    radius: ArrayLike = 0.5
    mass: ArrayLike | None = None
    density: ArrayLike | None = None
    restitution: ArrayLike | None = None
    friction: ArrayLike | None = None
    rolling_friction: ArrayLike | None = None
    name: str = ""
    color: str | None = None


@dataclass(kw_only=True, slots=True)
class Fill(_Body):
    """Many balls, placed clear of every body and wall that is already there."""

    count: float | None = None
    area_fraction: float | None = None
    region: ArrayLike | None = None
    layout: Literal["lattice", "square", "hexagonal", "random"] = "lattice"
    spacing: float | None = None
    jitter: float = 0
    spin: float = 0
    radius: ArrayLike = 0.5
    density: float | None = None
    temperature: float = 0
    seed: int = 1


@dataclass(kw_only=True, slots=True)
class Block(_Body):
    """A box that slides and does not turn. A mass of math.inf drives it at its velocity, up to max_force."""

    position: ArrayLike
    size: ArrayLike
    hollow: bool = False
    axis: Literal["x", "y"] | None = None
    max_force: float | None = None


@dataclass(kw_only=True, slots=True)
class Oscillation:
    """A shift by amplitude x sin(2 pi frequency t + phase). A dict with these keys will do as well."""

    amplitude: ArrayLike
    frequency: float
    phase: float = 0


@dataclass(kw_only=True, slots=True)
class _Fixture(_Thing):
    velocity: ArrayLike = (0, 0)
    spin: float = 0
    pivot: ArrayLike | None = None
    oscillation: Oscillation | Mapping[str, Any] | None = None
    temperature: float | None = None


@dataclass(kw_only=True, slots=True)
class Wall(_Fixture):
    """A polyline, solid from both sides."""

    points: ArrayLike
    thickness: float = 0
    closed: bool = False
    belt_speed: float = 0


@dataclass(kw_only=True, slots=True)
class Peg(_Fixture):
    """A disk that nothing pushes aside."""

    position: ArrayLike
    radius: float = 0.5


@dataclass(kw_only=True, slots=True)
class Ring(_Fixture):
    """A hollow circle, or an arc of one, solid from both sides."""

    position: ArrayLike
    radius: float
    arc: ArrayLike | None = None


@dataclass(kw_only=True, slots=True)
class Source(_Body):
    """Adds balls at a rate, each at a random place that is clear. It waits while there is no room."""

    rate: float
    region: ArrayLike | None = None
    count: float | None = None
    spin: float = 0
    radius: ArrayLike = 0.5
    density: float | None = None
    temperature: float = 0
    seed: int = 1


@dataclass(kw_only=True, slots=True)
class Sensor:
    """Counts the balls whose centres enter and leave a region, or removes them as they enter."""

    region: ArrayLike
    remove: bool = False
    name: str = ""


@dataclass(kw_only=True, slots=True)
class Thermostat:
    """Acts on the velocities of all balls. White noise takes a heating, and the others a temperature."""

    kind: Literal["rescale", "andersen", "white_noise"]
    temperature: float | None = None
    heating: float | None = None
    interval: float | None = None
    seed: int = 1
