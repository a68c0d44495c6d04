import time
from types import SimpleNamespace

import pytest

from jitguard.issues.trackers import connection
from jitguard.issues.trackers.credentials import TOKEN_VARIABLES
from tests.issues.trackers.servers import (
    ADDRESSES,
    TOKEN,
    Server,
)


@pytest.fixture
def waits(monkeypatch):
    waited = []
    monkeypatch.setattr(connection, "time", SimpleNamespace(sleep=waited.append, time=time.time))
    monkeypatch.setattr("urllib3.util.retry.time", connection.time)
    return waited


@pytest.fixture
def use_token(monkeypatch):
    def use(token):
        for names in TOKEN_VARIABLES.values():
            for name in names:
                monkeypatch.setenv(name, token)

    use(TOKEN)
    return use


@pytest.fixture
def serve(monkeypatch, waits, use_token):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    servers = []

    def start(api):
        servers.append(server := Server(api))
        server.address = ADDRESSES[api].format(server.url)
        return server

    yield start
    for server in servers:
        server.stop()
