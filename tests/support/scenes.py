"""Evaluate the bundled simulators without a browser."""

from types import SimpleNamespace

from support.simulators import get_readout_value, load_native_simulator


def run_simulator(name, **controls):
    """Return the readouts of the simulator `name` as attributes, with `scene` and the table `X`."""
    scene = load_native_simulator(name).scene(controls)
    values = {readout: get_readout_value(scene, readout) for readout in scene.readouts}
    return SimpleNamespace(**values, scene=scene, X=scene.data and scene.data.X)


def reach_goal(name, goal, **controls):
    """Assert that `controls` reach `goal`, and return the result of `run_simulator`."""
    result = run_simulator(name, **controls)
    assert result.scene.goals[goal].reached
    return result
