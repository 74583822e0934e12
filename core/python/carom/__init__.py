"""Carom: very many colliding balls in the plane."""

from ._definitions import Ball, Balls, Block, Fill, Oscillation, Peg, Ring, Sensor, Source, Thermostat, Wall
from ._engine import Error, InputError, MotionError, OutputError, __version__
from ._outputs import Measurements, Recorder, Table, measure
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
    "Measurements",
    "MotionError",
    "Oscillation",
    "OutputError",
    "Page",
    "Peg",
    "Pressure",
    "Recorder",
    "Ring",
    "Sensor",
    "SensorId",
    "Source",
    "SourceId",
    "Summary",
    "Table",
    "Thermostat",
    "Wall",
    "World",
    "__version__",
    "load",
    "measure",
    "measure_pressure",
    "summarize",
    "view",
]
