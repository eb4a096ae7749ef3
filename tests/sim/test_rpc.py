"""The worker's entry points."""

import json

from eigenbook.sim import rpc

SOURCE = """
from eigenbook import sim

calls = []

@sim.simulator(x=sim.Slider(0, 16, start=2), kind=sim.Choice(*"abcdefghij"))
def scene(x, kind):
    calls.append((x, kind))
    return sim.Scene(panels=[], readouts={"inverse": 1 / (x - 1)})
"""


def test_warm_up_sweeps_controls_and_preserves_state_when_scene_raises():
    open_parameters = {"source": SOURCE, "labels": {}, "start": {}, "values": {"x": "6"}}
    initial_response = rpc.handle_request(
        "figure", "a.py", json.dumps({"open": open_parameters, "events": []})
    )
    calls = rpc._sessions["figure"].simulator.function.__globals__["calls"]
    index = 0
    while rpc.warm_up("figure", index):
        index += 1
    assert {x for x, _ in calls} == {1, 3, 5, 7, 9, 11, 13, 15, 6}
    assert {kind for _, kind in calls} == set("abcdefghij")
    assert calls[-1] == (6, "a")
    assert rpc.handle_request("figure", "a.py", '{"events": []}') == initial_response
