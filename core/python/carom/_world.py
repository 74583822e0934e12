"""The world, and the functions that take one."""

import json
import operator
import os
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from typing import Any, Literal, SupportsIndex, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _engine
from ._definitions import Ball, Balls, Block, Fill, Peg, Ring, Sensor, Source, Thermostat, Wall
from ._engine import InputError
from ._results import BodyInfo, FixtureId, Page, Pressure, SensorId, SourceId, Summary

_ID_LIMIT = 2**31
_SIDES = np.array(["left", "right", "bottom", "top", ""])
_COLLISION = np.dtype(
    [("time", "f8"), ("a", "i4"), ("b", "i4"), ("fixture", "i4"), ("side", _SIDES.dtype)]
    + [(name, "f8", 2) for name in ("point", "normal", "impulse")]
)
_SENSOR_EVENT = np.dtype(
    [("time", "f8"), ("sensor", "i4"), ("body", "i4"), ("entered", "?"), ("removed", "?")]
    + [(name, "f8", 2) for name in ("position", "velocity")]
)


def _keys(definition: Any) -> dict[str, Any]:
    return {field.name: getattr(definition, field.name) for field in fields(definition)}


def _numbers(name: str, value: ArrayLike, *shapes: tuple[int, ...]) -> NDArray[np.float64]:
    """An array of the first shape, from a value that has any of them."""
    try:
        array = np.asarray(value, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} needs numbers: {error}") from None
    if array.shape not in shapes:
        raise InputError(f"{name} needs the shape {' or '.join(map(str, shapes))}, not {array.shape}")
    return np.ascontiguousarray(np.broadcast_to(array, shapes[0]))


def _pair(name: str, value: ArrayLike) -> list[float]:
    return list(_numbers(name, value, (2,)))


def _body_id(value: SupportsIndex) -> int:
    if isinstance(value, FixtureId | SourceId | SensorId | bool | np.bool_):
        raise InputError(f"a body's id is needed here, not a {type(value).__name__}")
    number = operator.index(value)
    if abs(number) >= _ID_LIMIT:
        raise InputError(f"body {number} has never been added")
    return number


class World:
    """Bodies, fixed geometry and a clock. The keywords are the keys of a scene's [world] and [run].

    A call that raises InputError changes nothing. Calls release the GIL, and threads that share a world take turns.
    """

    __slots__ = ("_core", "__weakref__")

    def __init__(
        self,
        *,
        size: ArrayLike | None = None,
        periodic: ArrayLike = (False, False),
        gravity: ArrayLike = (0, 0),
        restitution: float = 1,
        wall_restitution: float | None = None,
        friction: float = 0,
        tangential_restitution: float = 0,
        contact_duration: float = 0,
        law: Literal["normal", "per_axis"] = "normal",
        solver: Literal["auto", "exact", "contact"] = "auto",
        time_step: float | None = None,
        threads: int = 0,
        overlap: float | None = None,
        rolling_friction: float = 0,
        drag: float = 0,
        thermostat: Thermostat | None = None,
    ) -> None:
        world = {
            "size": size,
            "periodic": periodic,
            "gravity": gravity,
            "restitution": restitution,
            "wall_restitution": wall_restitution,
            "friction": friction,
            "tangential_restitution": tangential_restitution,
            "contact_duration": contact_duration,
            "law": law,
            "rolling_friction": rolling_friction,
            "drag": drag,
        }
        self._core = _engine.create(world, {"solver": solver, "time_step": time_step, "overlap": overlap}, threads)
        self.set_thermostat(thermostat)

    @staticmethod
    def _around(core: _engine.World) -> "World":
        world = World.__new__(World)
        world._core = core
        return world

    def __repr__(self) -> str:
        return f"<carom.World of {self.body_count()} bodies at time {self.time()}>"

    def copy(self) -> "World":
        """A world that goes its own way from here, and does to the last bit what this one would."""
        return World._around(self._core.copy())

    def __copy__(self) -> "World":
        return self.copy()

    def __deepcopy__(self, memo: object) -> "World":
        return self.copy()

    @overload
    def add(self, definition: Wall | Peg | Ring) -> FixtureId: ...
    @overload
    def add(self, definition: Source) -> SourceId: ...
    @overload
    def add(self, definition: Sensor) -> SensorId: ...
    @overload
    def add(self, definition: Ball | Block) -> int: ...
    @overload
    def add(self, definition: Balls | Fill) -> range: ...
    def add(self, definition: Ball | Balls | Fill | Block | Wall | Peg | Ring | Source | Sensor) -> int | range:
        """Returns the id of what was added, or a range of ids. No id is used twice."""
        match definition:
            case Ball():
                return self._core.add_ball(_keys(definition))
            case Balls():
                return self._add_balls(definition)
            case Fill():
                return range(*self._core.add_fill(_keys(definition)))
            case Block():
                return self._core.add_block(_keys(definition))
            case Wall():
                return FixtureId(self._core.add_wall(_keys(definition)))
            case Peg():
                return FixtureId(self._core.add_peg(_keys(definition)))
            case Ring():
                return FixtureId(self._core.add_ring(_keys(definition)))
            case Source():
                return SourceId(self._core.add_source(_keys(definition)))
            case Sensor():
                return SensorId(self._core.add_sensor(_keys(definition)))
        kinds = "Ball, Balls, Fill, Block, Wall, Peg, Ring, Source or Sensor"
        raise TypeError(f"add takes a {kinds}, not a {type(definition).__name__}")

    def set_thermostat(self, thermostat: Thermostat | None) -> None:
        """In place of any other. None turns it off."""
        self._core.set_thermostat(None if thermostat is None else _keys(thermostat))

    def _add_balls(self, balls: Balls) -> range:
        keys = _keys(balls)
        count = np.size(balls.position) // 2
        common = {"position": (0, 0), "name": keys.pop("name"), "color": keys.pop("color")}
        position = _numbers("position", keys.pop("position"), (count, 2))
        velocity = _numbers("velocity", keys.pop("velocity"), (count, 2), (2,))
        columns = {name: _numbers(name, value, (count,), ()) for name, value in keys.items() if value is not None}
        return range(*self._core.add_balls(common, position, velocity, columns))

    def remove(self, ids: SupportsIndex | Iterable[SupportsIndex]) -> None:
        """Removes a body, several bodies, or what has a FixtureId, a SourceId or a SensorId."""
        if isinstance(ids, FixtureId):
            self._core.remove_fixture(ids)
        elif isinstance(ids, SourceId):
            self._core.remove_source(ids)
        elif isinstance(ids, SensorId):
            self._core.remove_sensor(ids)
        else:
            self._core.remove([_body_id(one) for one in (ids if isinstance(ids, Iterable) else [ids])])

    def set_velocity(self, id: SupportsIndex, velocity: ArrayLike) -> None:
        """Also steers a driven block."""
        self._core.set_velocity(_body_id(id), _pair("velocity", velocity))

    def set_velocities(self, velocities: ArrayLike) -> None:
        """Takes a row for each body, in order of id."""
        self._core.set_velocities(_numbers("velocities", velocities, (self.body_count(), 2)))

    def apply_impulse(self, id: SupportsIndex, impulse: ArrayLike) -> None:
        """Through the centre. A rail takes the part across it."""
        self._core.apply_impulse(_body_id(id), _pair("impulse", impulse))

    def advance(self, duration: float) -> None:
        """Moves the clock on. After Ctrl-C or MotionError the world stands whole at the time that it reached."""
        self._core.advance(duration)

    def advance_to(self, time: float) -> None:
        """Advances up to a time. A collision at exactly that time is still to come."""
        self._core.advance_to(time)

    def time(self) -> float:
        return self._core.time()

    def body_count(self) -> int:
        return self._core.body_count()

    def contains(self, id: SupportsIndex) -> bool:
        return abs(operator.index(id)) < _ID_LIMIT and self._core.contains(_body_id(id))

    def body(self, id: SupportsIndex) -> BodyInfo:
        *values, color = self._core.body(_body_id(id))
        values.append(None if color is None else f"#{color:06x}")
        return BodyInfo(*values)

    def body_at(self, point: ArrayLike) -> int | None:
        """The body of lowest id that covers a point. A hollow block covers only its outline."""
        return self._core.body_at(_pair("point", point))

    def bodies_in(self, region: ArrayLike) -> NDArray[np.int32]:
        """In rising order, the bodies that touch [lower left, upper right]. The corners may be infinite."""
        low, high = _numbers("region", region, (2, 2)).tolist()
        return self._core.bodies_in(low, high)

    def record_collisions(self, on: bool = True) -> None:
        """Whether advancing keeps a list of its collisions, which costs time and memory. At first it does not."""
        self._core.record_collisions(bool(on))

    def collisions(self) -> NDArray[np.void]:
        """Those of the last advance, with the fields time, a, b, fixture, side, point, normal and impulse.

        Of b, fixture and side, the two that are not the other party are -1 or "".
        """
        numbers = self._core.collisions().reshape(-1, 11)
        table = np.empty(len(numbers), _COLLISION)
        table["time"], table["a"], table["b"], table["fixture"] = numbers[:, :4].T
        table["side"] = _SIDES[numbers[:, 4].astype(int)]
        table["point"], table["normal"], table["impulse"] = np.hsplit(numbers[:, 5:], 3)
        return table

    def sensor_events(self) -> NDArray[np.void]:
        """Those of the last advance, with the fields time, sensor, body, entered, removed, position and velocity.

        Of a ball that is gone, only its removal by a sensor is listed.
        """
        numbers = self._core.sensor_events().reshape(-1, 9)
        table = np.empty(len(numbers), _SENSOR_EVENT)
        table["time"], table["sensor"], table["body"], table["entered"], table["removed"] = numbers[:, :5].T
        table["position"], table["velocity"] = np.hsplit(numbers[:, 5:], 2)
        return table

    def ids(self) -> NDArray[np.int32]:
        """In rising order. The other arrays are copies too, with a row for each of these."""
        return self._core.ids()

    def positions(self) -> NDArray[np.float64]:
        return self._core.positions()

    def velocities(self) -> NDArray[np.float64]:
        return self._core.velocities()

    def spins(self) -> NDArray[np.float64]:
        return self._core.spins()

    def radii(self) -> NDArray[np.float64]:
        return self._core.radii()

    def masses(self) -> NDArray[np.float64]:
        return self._core.masses()


@dataclass(frozen=True)
class LoadedScene:
    """A scene's world at time 0, and what the scene says of its run."""

    world: World
    until: float | None
    measure_from: float


def _as_toml(value: ArrayLike) -> str:
    plain = np.asarray(value).tolist()
    return (
        json.dumps(plain, ensure_ascii=False)
        if isinstance(plain, str)
        else json.dumps(plain).replace("Infinity", "inf")
    )


def load(scene: str | os.PathLike[str], *, set: Mapping[str, ArrayLike] | None = None, threads: int = 0) -> LoadedScene:
    """Reads a .toml file or a built-in example. set overrides values as --set does: {"fill.0.count": 1e4}."""
    overrides = [f"{key}={_as_toml(value)}" for key, value in (set or {}).items()]
    core, until, measure_from, remarks = _engine.load(os.fspath(scene), overrides, threads)
    for remark in remarks:
        warnings.warn(remark, stacklevel=2)
    return LoadedScene(World._around(core), until, measure_from)


def summarize(world: World) -> Summary:
    return Summary(*world._core.summarize())


def measure_pressure(world: World, duration: float) -> Pressure:
    """Advances a world that has a box, and averages its pressure meanwhile."""
    return Pressure(*world._core.measure_pressure(duration))


def view(world: World, duration: float = 0, *, frame_every: float | None = None, megabytes: float = 16) -> Page:
    """A page that plays what the world will do next. It runs a copy, so the world stays as it is."""
    text, notice = world._core.page(duration, frame_every, megabytes)
    if notice:
        warnings.warn(notice, stacklevel=2)
    return Page(text)
