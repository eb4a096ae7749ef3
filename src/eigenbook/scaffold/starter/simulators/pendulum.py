"""How far a pendulum swings, against time."""

import numpy as np

from eigenbook import sim


@sim.simulator(
    length=sim.Slider(0.2, 3, start=0.5, step=0.01, unit=" m"),
    swing=sim.Slider(1, 15, start=10, unit="°"),
)
def scene(length: float, swing: float) -> sim.Scene:
    omega = np.sqrt(9.81 / length)
    period = 2 * np.pi / omega
    t = np.linspace(0, 6, 300)
    angle = swing * np.cos(omega * t)
    speed = -swing * omega * np.sin(omega * t)
    marks = [
        sim.Line(t, angle, role="projection"),
        sim.Rule(x=period, label="one period"),
        sim.Handle("swing", at=(0, swing), drag=lambda pointer: pointer[1]),
    ]
    energy = angle**2 + (speed / omega) ** 2
    return sim.Scene(
        panels=[sim.Chart(marks, x=(0, 6), y=(-16, 16), xlabel="seconds", ylabel="degrees")],
        readouts={"period": sim.Readout(period, unit=" s")},
        checks={"energy": sim.Equal("thm-energy", energy.max(), swing**2)},
        goals={"two-seconds": sim.Goal(abs(period - 2) < 0.02, solution={"length": 0.99})},
        data=sim.Data(np.column_stack([t, angle]), ["t", "angle"]),
        numpy="period = 2 * np.pi * np.sqrt(length / 9.81)",
    )
