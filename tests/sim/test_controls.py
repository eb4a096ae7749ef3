import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigenbook import sim

CONTROLS = {
    "size": sim.Slider(0.05, 2, start=0.4, step=0.05),
    "count": sim.Slider(20, 600, start=300, step=10),
    "angle": sim.Angle(start=30),
    "on": sim.Toggle(True),
    "unit": sim.Choice("kPa", "Pa"),
    "at": sim.Point((1, 2), low=(-5, -3), high=(5, 3)),
}
SIMULATOR = sim.simulator(**CONTROLS)(lambda **_: sim.Scene(panels=[]))


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("size", "99", "2.0"),
        ("size", "-1e308", "0.05"),
        ("size", "0.52", "0.5"),
        ("size", "nan", "0.4"),
        ("size", "", "0.4"),
        ("count", "44.4", "40"),
        ("angle", "−90", "270"),
        ("angle", "Infinity", "30"),
        ("on", "FALSE", "false"),
        ("on", "maybe", "true"),
        ("unit", "<b>", "kPa"),
        ("at", "9,-9", "5, -3"),
        ("at", "1", "1, 2"),
    ],
)
def test_state_clamps_or_ignores_invalid_value(name, text, expected):
    assert (
        CONTROLS[name].serialize_value(SIMULATOR.state({name: text, "other": 1})[name]) == expected
    )


@given(st.sampled_from(sorted(CONTROLS)), st.text() | st.floats().map(str), st.integers())
def test_control_value_round_trips_through_text(name, text, seed):
    control = CONTROLS[name]
    for value in (
        SIMULATOR.state({name: text})[name],
        control.sample_value(random.Random(seed).random),
    ):
        assert control.serialize_value(
            control.parse_value(control.serialize_value(value))
        ) == control.serialize_value(value)


@pytest.mark.parametrize("start", [(6, 0), (0, -4), [(0, 0), (0, 3.5)]])
def test_point_raises_when_start_is_out_of_range(start):
    with pytest.raises(ValueError, match="a point needs low <= start <= high"):
        sim.Point(start, low=(-5, -3), high=(5, 3))


def test_point_raises_when_step_is_zero():
    with pytest.raises(ValueError, match="step=0"):
        sim.Point((0, 0), low=-1, high=1, step=0)


def test_point_accepts_start_on_boundary():
    assert sim.Point((5, -3), low=(-5, -3), high=(5, 3)).start.tolist() == [5, -3]
