"""What a world reports."""

import html
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np


class FixtureId(int):
    """The id of a wall, a peg or a ring. These are numbered apart from the bodies."""


class SourceId(int):
    """The id of a source."""


class SensorId(int):
    """The id of a sensor."""


_ID_FIELDS: dict[str, type[int]] = {"fixture": FixtureId, "sensor": SensorId}


class Ids(np.ndarray[Any, np.dtype[np.int32]]):
    """A column of the ids of fixtures or of sensors. They come out as such, and so cannot be taken for bodies."""

    kind: type[int] = int

    def __array_finalize__(self, source: object) -> None:
        self.kind = getattr(source, "kind", int)

    def __getitem__(self, key: Any) -> Any:
        value = super().__getitem__(key)
        return self.kind(value) if isinstance(value, np.int32) else value

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **keywords: Any) -> Any:
        """What is worked out from the ids is plain numbers."""
        if "out" in keywords:
            keywords["out"] = tuple(map(np.asarray, keywords["out"]))
        return getattr(ufunc, method)(*(np.asarray(one) if isinstance(one, Ids) else one for one in inputs), **keywords)


class Row(np.void):
    """A row of Rows."""

    def __getitem__(self, key: Any) -> Any:
        value = super().__getitem__(key)
        return _ID_FIELDS[key](value) if isinstance(key, str) and key in _ID_FIELDS else value


class Rows(np.ndarray[Any, np.dtype[np.void]]):
    """A structured array of Row."""

    def __getitem__(self, key: Any) -> Any:
        value = super().__getitem__(key)
        if not isinstance(key, str):
            return value
        if key not in _ID_FIELDS:
            return np.asarray(value)
        column = value.view(Ids)
        column.kind = _ID_FIELDS[key]
        return column


@dataclass(frozen=True)
class CastHit:
    """What a cast meets first. Just one of body, fixture and side is not None. The normal points out of it."""

    body: int | None
    fixture: FixtureId | None
    side: Literal["left", "right", "bottom", "top"] | None
    distance: float
    point: tuple[float, float]
    normal: tuple[float, float]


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
