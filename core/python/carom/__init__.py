"""Carom: very many colliding balls in the plane."""

from ._definitions import Ball, Balls, Block, Fill, Peg, Ring, Sensor, Source, Thermostat, Wall
from ._engine import Error, InputError, MotionError, OutputError, __version__
from ._results import BodyInfo, CastHit, FixtureId, Page, Pressure, SensorId, SourceId, Summary
from ._world import LoadedScene, World, load, measure_pressure, summarize, view

__all__ = [
    "Ball",
    "Balls",
    "Block",
    "BodyInfo",
    "CastHit",
    "Error",
    "Fill",
    "FixtureId",
    "InputError",
    "LoadedScene",
    "MotionError",
    "OutputError",
    "Page",
    "Peg",
    "Pressure",
    "Ring",
    "Sensor",
    "SensorId",
    "Source",
    "SourceId",
    "Summary",
    "Thermostat",
    "Wall",
    "World",
    "__version__",
    "load",
    "measure_pressure",
    "summarize",
    "view",
]
