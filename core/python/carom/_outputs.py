"""Files and measurements from a world that a program runs."""

import contextlib
import os
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _engine
from ._results import Pressure
from ._world import World, _numbers


class Recorder:
    """Writes frames to a file whose name ends in .gsd, .xyz, .csv, .html, .mp4 or .gif. Use it in a `with`.

    The keywords are for films, and are the options of carom render.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        *,
        width: int | None = None,
        height: int | None = None,
        region: ArrayLike | None = None,
        color: Literal["own", "speed", "size"] | None = None,
        theme: Literal["dark", "light"] | None = None,
        arrows: bool = False,
        names: bool = False,
        scale: bool = False,
        clock: bool = False,
        fps: float | None = None,
        speed: float | None = None,
        force_chains: bool = False,
    ) -> None:
        corners = None if region is None else _numbers("region", region, (2, 2)).ravel().tolist()
        style = {"width": width, "height": height, "region": corners, "color": color, "theme": theme}
        style |= {"arrows": arrows, "names": names, "scale": scale, "clock": clock, "fps": fps, "speed": speed}
        style |= {"force_chains": force_chains}
        self._core = _engine.open_recorder(os.fspath(path), style)

    def frame(self, world: World) -> None:
        """Adds the world as it stands."""
        self._core.frame(world._core)

    def close(self) -> None:
        """Only now is a page or a film written."""
        if notice := self._core.close():
            warnings.warn(notice, stacklevel=2)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        """Keeps what has been recorded even after an error, and does not hide that error behind one of its own."""
        with contextlib.suppress(*([_engine.Error] if error else [])):
            self.close()


class Table(dict[str, NDArray[np.float64]]):
    """A column for each title, with nan where a cell holds text. csv is the file that the command writes."""

    csv: str


@dataclass(frozen=True)
class Measurements:
    """Means from measure_from on, and the tables that were asked for. forces is by the names of fixtures."""

    pressure: Pressure | None
    collision_rate: float
    forces: dict[str, tuple[float, float]]
    tables: dict[str, Table]


def measure(
    world: World,
    duration: float,
    tables: str | Iterable[str] = (),
    *,
    sample_every: float | None = None,
    samples_per_decade: int = 0,
    measure_from: float | None = None,
    side_forces: bool | None = None,
    rdf_range: float | None = None,
    bins: int | None = None,
    grid: tuple[int, int] | None = None,
) -> Measurements:
    """Advances a world, and measures on the way as carom run does.

    The tables are "series", "rdf", "speeds", "msd", "psi6", "fields", "events", "contacts" and "final".
    """
    options = {
        "tables": [tables] if isinstance(tables, str) else list(tables),
        "sample_every": sample_every,
        "samples_per_decade": samples_per_decade,
        "measure_from": measure_from,
        "side_forces": side_forces,
        "rdf_range": rdf_range,
        "bins": bins,
        "grid": grid,
    }
    pressure, collision_rate, forces, parts = _engine.measure(world._core, duration, options)
    made = {}
    for name, (titles, columns, csv) in parts.items():
        made[name] = Table(zip(titles, columns, strict=True))
        made[name].csv = csv
    return Measurements(pressure and Pressure(*pressure), collision_rate, forces, made)
