import pytest

from eigenbook.devserver import listener
from eigenbook.devserver.listener import open_listener
from eigenbook.errors import UserError


@pytest.fixture
def used_port():
    with open_listener(0) as first_listener:
        yield first_listener.getsockname()[1]


def test_listener_takes_a_free_loopback_port_when_default_is_in_use(used_port, monkeypatch):
    monkeypatch.setattr(listener, "DEFAULT_PORT", used_port)
    with open_listener(None) as second_listener:
        address, port = second_listener.getsockname()
    assert address == "127.0.0.1" and port != used_port


def test_listener_reports_an_explicit_port_that_is_unavailable(used_port):
    for port in (used_port, -1, 65536):
        with pytest.raises(UserError, match=f"Cannot listen on port {port}: "):
            open_listener(port)
