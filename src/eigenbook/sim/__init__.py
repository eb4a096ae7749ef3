"""The API for writing a simulator: a pure function from control values to a `Scene`."""

from eigenbook.sim.controls import Angle, Choice, Point, Seed, Slider, Steps, Toggle
from eigenbook.sim.marks import (
    Area,
    Arrow,
    Axis,
    Bars,
    Dots,
    Ellipse,
    Handle,
    Line,
    Mark,
    Rule,
    Segments,
    Side,
    Text,
)
from eigenbook.sim.panels import Chart, Panel, Plane, show
from eigenbook.sim.scene import AtMost, Data, Equal, Goal, Readout, Scene, Simulator, simulator
from eigenbook.sim.tiles import Tile, Tiles

__all__ = [
    "Angle",
    "Area",
    "Arrow",
    "AtMost",
    "Axis",
    "Bars",
    "Chart",
    "Choice",
    "Data",
    "Dots",
    "Ellipse",
    "Equal",
    "Goal",
    "Handle",
    "Line",
    "Mark",
    "Panel",
    "Plane",
    "Point",
    "Readout",
    "Rule",
    "Scene",
    "Seed",
    "Segments",
    "Side",
    "Simulator",
    "Slider",
    "Steps",
    "Text",
    "Tile",
    "Tiles",
    "Toggle",
    "show",
    "simulator",
]
