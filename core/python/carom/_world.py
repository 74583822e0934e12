"""The world, and the functions that take one."""

import json
import math
import operator
import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, is_dataclass
from typing import Any, Literal, SupportsIndex, TypeAlias, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _engine
from ._definitions import Ball, Balls, Block, Fill, Oscillation, Peg, Ring, Sensor, Source, Thermostat, Wall
from ._engine import InputError
from ._results import BodyInfo, CastHit, FixtureId, Page, Pressure, Row, Rows, SensorId, SourceId, Summary

_OnOverlap: TypeAlias = Literal["refuse", "push", "skip"]
_ID_LIMIT = 2**31
_SIDES = np.array(["left", "right", "bottom", "top", ""])
_PARTIES = [
    ("a", "i4"),
    ("b", "i4"),
    ("fixture", "i4"),
    ("side", _SIDES.dtype),
    ("point", "f8", 2),
    ("normal", "f8", 2),
]
_COLLISION = np.dtype((Row, [("time", "f8"), *_PARTIES, ("impulse", "f8", 2)]))
_CONTACT = np.dtype((Row, [*_PARTIES, ("force", "f8", 2)]))
_SENSOR_EVENT = np.dtype(
    [("time", "f8"), ("sensor", "i4"), ("body", "i4"), ("entered", "?"), ("removed", "?")]
    + [(name, "f8", 2) for name in ("position", "velocity")]
)


def _keys(definition: Any) -> dict[str, Any]:
    return {field.name: _plain(getattr(definition, field.name)) for field in fields(definition)}


def _plain(value: Any) -> Any:
    """With a dict for each table in it."""
    if isinstance(value, Mapping):
        return {key: _plain(part) for key, part in value.items()}
    return _keys(value) if is_dataclass(value) else value


def _numbers(name: str, value: ArrayLike, *shapes: tuple[int, ...]) -> NDArray[np.float64]:
    """An array of the first shape, from a value that has any of them."""
    try:
        array = np.asarray(value, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} needs numbers: {error}") from None
    if array.shape not in shapes:
        raise InputError(f"{name} needs the shape {' or '.join(map(str, shapes))}, not {array.shape}")
    return np.ascontiguousarray(np.broadcast_to(array, shapes[0]))


def _pair(name: str, value: Any) -> list[float]:
    if (
        isinstance(value, tuple)
        and len(value) == 2
        and type(value[0]) in (float, int)
        and type(value[1]) in (float, int)
    ):
        return list(value)  # NumPy would take longer than most calls do.
    return list(_numbers(name, value, (2,)))


def _table_of(numbers: NDArray[np.float64], row: np.dtype[np.void]) -> NDArray[np.void]:
    """With the fields of _PARTIES filled in from the first eight columns."""
    table = np.empty(len(numbers), row)
    table["a"], table["b"], table["fixture"] = numbers[:, :3].T
    table["side"] = _SIDES[numbers[:, 3].astype(int)]
    table["point"], table["normal"] = numbers[:, 4:6], numbers[:, 6:8]
    return table


def _on_overlap(word: str) -> _engine.OnOverlap:
    try:
        return _engine.OnOverlap[word]
    except KeyError:
        raise InputError(f'overlap must be "refuse", "push" or "skip", not {word!r}') from None


def _body_id(value: SupportsIndex) -> int:
    if isinstance(value, FixtureId | SourceId | SensorId | bool | np.bool_):
        raise InputError(f"a body's id is needed here, not a {type(value).__name__}")
    number = operator.index(value)
    if abs(number) >= _ID_LIMIT:
        raise InputError(f"body {number} has never been added")
    return number


class World:
    """Bodies, fixed geometry and a clock. The keywords are the keys of a scene's [world] and [run], and its [side].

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
        side: Mapping[str, Mapping[str, Any]] | None = None,
        shear_rate: float = 0,
        growth_rate: float = 0,
        until_pressure: float | None = None,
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
            "shear_rate": shear_rate,
            "growth_rate": growth_rate,
            "rolling_friction": rolling_friction,
            "drag": drag,
        }
        run = {"solver": solver, "time_step": time_step, "overlap": overlap, "until_pressure": until_pressure}
        self._core = _engine.create(world, {**run, "side": _plain(side)}, threads)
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

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a checkpoint, for load() and carom resume. Any old file stays until the new one is whole."""
        self._core.save(os.fspath(path))

    def to_bytes(self) -> bytes:
        """The bytes of that file, for load()."""
        return self._core.to_bytes()

    def __getstate__(self) -> tuple[bytes, int, bool, dict[str, Any]]:
        of_subclass = getattr(self, "__dict__", {})
        return self.to_bytes(), self.settings()["threads"], self._core.records_collisions(), of_subclass

    def __setstate__(self, state: tuple[bytes, int, bool, dict[str, Any]]) -> None:
        saved, threads, records, of_subclass = state
        self._core = _engine.load_bytes(saved, [], threads)[0]
        self.record_collisions(records)
        getattr(self, "__dict__", {}).update(of_subclass)

    def settings(self) -> dict[str, Any]:
        """The keywords of World(), as they are now."""
        return self._core.settings()

    @overload
    def add(self, definition: Wall | Peg | Ring) -> FixtureId: ...
    @overload
    def add(self, definition: Source) -> SourceId: ...
    @overload
    def add(self, definition: Sensor) -> SensorId: ...
    @overload
    def add(self, definition: Ball | Block, overlap: Literal["refuse", "push"] = "refuse") -> int: ...
    @overload
    def add(self, definition: Ball | Block, overlap: Literal["skip"]) -> int | None: ...
    @overload
    def add(self, definition: Balls | Fill | Sequence[Ball], overlap: _OnOverlap = "refuse") -> range: ...
    @overload
    def add(self, definition: Sequence[Fill]) -> list[range]: ...
    def add(self, definition: object, overlap: _OnOverlap = "refuse") -> int | range | list[range] | None:
        """Returns the id of what was added, or a range of ids. No id is used twice.

        A body that would overlap something is refused, pushes it aside or is skipped. A list of fills is placed
        together, as in a scene.
        """
        choice = _on_overlap(overlap)
        match definition:
            case Ball():
                return self._core.add_ball(_keys(definition), choice)
            case Balls():
                return self._add_balls(definition, choice)
            case Fill():
                return range(*self._core.add_fill(_keys(definition)))
            case Block():
                return self._core.add_block(_keys(definition), choice)
            case [*parts] if all(isinstance(part, Ball) for part in parts):
                return range(*self._core.add_ball_list([_keys(part) for part in parts], choice))
            case [*parts] if all(isinstance(part, Fill) for part in parts):
                return [range(*ends) for ends in self._core.add_fills([_keys(part) for part in parts])]
            case Wall() | Peg() | Ring() if overlap != "refuse":
                raise InputError(f'overlap="{overlap}" is for balls and blocks')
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
        kinds = "Ball, Balls, Fill, Block, Wall, Peg, Ring, Source or Sensor, or a list of Ball or of Fill"
        raise TypeError(f"add takes a {kinds}, not a {type(definition).__name__}")

    def set_thermostat(self, thermostat: Thermostat | None) -> None:
        """In place of any other. None turns it off."""
        self._core.set_thermostat(None if thermostat is None else _keys(thermostat))

    def _add_balls(self, balls: Balls, overlap: _engine.OnOverlap) -> range:
        keys = _keys(balls)
        count = np.size(balls.position) // 2
        if np.shape(balls.position) == (0,):
            return range(*self._core.add_ball_list([], overlap))
        common = {"position": (0, 0), "name": keys.pop("name"), "color": keys.pop("color")}
        position = _numbers("position", keys.pop("position"), (count, 2))
        velocity = _numbers("velocity", keys.pop("velocity"), (count, 2), (2,))
        columns = {name: _numbers(name, value, (count,), ()) for name, value in keys.items() if value is not None}
        return range(*self._core.add_balls(common, position, velocity, columns, overlap))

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

    def remove_fixture(self, id: SupportsIndex) -> None:
        """Removes a wall, a peg or a ring, even if its id has become a plain number on the way."""
        if not 0 <= operator.index(id) < _ID_LIMIT:
            raise InputError(f"fixture {id} has never been added")
        self._core.remove_fixture(operator.index(id))

    def set_motion(
        self,
        fixture: FixtureId,
        *,
        velocity: ArrayLike = (0, 0),
        spin: float = 0,
        pivot: ArrayLike | None = None,
        oscillation: Oscillation | Mapping[str, Any] | None = None,
        belt_speed: float = 0,
    ) -> None:
        """From now on, and from where it now stands, a fixture moves so. A pivot that is not given stays."""
        if not isinstance(fixture, FixtureId):
            raise InputError(f"a fixture's id is needed here, not a {type(fixture).__name__}")
        keys = {"velocity": velocity, "spin": spin, "pivot": pivot, "belt_speed": belt_speed}
        self._core.set_motion(fixture, {**keys, "oscillation": _plain(oscillation)})

    def set_velocity(self, id: SupportsIndex, velocity: ArrayLike) -> None:
        """Also steers a driven block."""
        self._core.set_velocity(_body_id(id), _pair("velocity", velocity))

    def set_velocities(self, velocities: ArrayLike) -> None:
        """Takes a row for each body, in order of id."""
        self._core.set_velocities(_numbers("velocities", velocities, (self.body_count(), 2)))

    def apply_impulse(self, id: SupportsIndex, impulse: ArrayLike) -> None:
        """Through the centre. A rail takes the part across it."""
        self._core.apply_impulse(_body_id(id), _pair("impulse", impulse))

    def set_position(self, id: SupportsIndex, position: ArrayLike, overlap: _OnOverlap = "refuse") -> bool:
        """Returns False if it was skipped. To overlap as far as the contact solver lets bodies rest is no overlap."""
        return self._core.set_position(_body_id(id), _pair("position", position), _on_overlap(overlap))

    def set_radius(self, id: SupportsIndex, radius: float) -> None:
        """Of a ball, which keeps its mass. It makes room as overlap="push" does."""
        self._core.set_radius(_body_id(id), radius)

    def set_spin(self, id: SupportsIndex, spin: float) -> None:
        self._core.set_spin(_body_id(id), spin)

    def set_mass(self, id: SupportsIndex, mass: float) -> None:
        """The body keeps its velocity."""
        self._core.set_mass(_body_id(id), mass)

    def set_color(self, id: SupportsIndex, color: str | None) -> None:
        self._core.set_color(_body_id(id), {"color": color})

    def set_gravity(self, gravity: ArrayLike) -> None:
        self._core.set_gravity(_pair("gravity", gravity))

    def grab(self, id: SupportsIndex, point: ArrayLike, max_force: float) -> None:
        """Pulls a body towards a point and holds it there, with at most this force. Call it again to move the point."""
        self._core.grab(_body_id(id), _pair("point", point), max_force)

    def release(self, id: SupportsIndex) -> None:
        """Ends the grab, if the body has one."""
        self._core.release(_body_id(id))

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

    def cast(
        self, origin: ArrayLike, direction: ArrayLike, radius: float = 0, max_distance: float = math.inf
    ) -> CastHit | None:
        """What a ray, or a disk with a radius, meets first on a straight line. It passes out of what covers origin."""
        found = self._core.cast(_pair("origin", origin), _pair("direction", direction), radius, max_distance)
        if found is None:
            return None
        body, fixture, side, *place = found
        return CastHit(
            body, None if fixture is None else FixtureId(fixture), None if side is None else _SIDES[side].item(), *place
        )

    def record_collisions(self, on: bool = True) -> None:
        """Whether advancing keeps a list of its collisions, which costs time and memory. At first it does not."""
        self._core.record_collisions(bool(on))

    def collisions(self) -> NDArray[np.void]:
        """Those of the last advance, with the fields time, a, b, fixture, side, point, normal and impulse.

        Of b, fixture and side, the two that are not the other party are -1 or "". What has been removed is left out.
        """
        numbers = self._core.collisions().reshape(-1, 11)
        table = _table_of(numbers, _COLLISION)
        table["impulse"], table["time"] = numbers[:, 8:10], numbers[:, 10]
        return table.view(Rows)

    def contacts(self) -> NDArray[np.void]:
        """What lies against what now, with the fields a, b, fixture, side, point, normal and force, which is on a."""
        numbers = self._core.contacts().reshape(-1, 10)
        table = _table_of(numbers, _CONTACT)
        table["force"] = numbers[:, 8:]
        return table.view(Rows)

    def sensor_events(self) -> NDArray[np.void]:
        """Those of the last advance, with the fields time, sensor, body, entered, removed, position and velocity.

        Of a ball that is gone, only its removal by a sensor is listed.
        """
        numbers = self._core.sensor_events().reshape(-1, 9)
        table = np.empty(len(numbers), (Row, _SENSOR_EVENT))
        table["time"], table["sensor"], table["body"], table["entered"], table["removed"] = numbers[:, :5].T
        table["position"], table["velocity"] = np.hsplit(numbers[:, 5:], 2)
        return table.view(Rows)

    def ids(self) -> NDArray[np.int32]:
        """In rising order. The other arrays are copies too, with a row for each of these."""
        return self._core.ids()

    def positions(self, unwrapped: bool = False) -> NDArray[np.float64]:
        """If unwrapped, with every lap of a periodic box added."""
        return self._core.unwrapped_positions() if unwrapped else self._core.positions()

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
    """A scene's world at time 0 or a checkpoint's as it was saved, and what the scene says of its run."""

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


def load(
    scene: str | os.PathLike[str] | bytes, *, set: Mapping[str, ArrayLike] | None = None, threads: int = 0
) -> LoadedScene:
    """Reads a .toml file, a built-in example, a checkpoint or the bytes of one.

    set overrides values as --set does: {"fill.0.count": 1e4}.
    """
    overrides = [f"{key}={_as_toml(value)}" for key, value in (set or {}).items()]
    if isinstance(scene, bytes | bytearray | memoryview):
        core, until, measure_from, remarks = _engine.load_bytes(bytes(scene), overrides, threads)
    else:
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
