import os

import pytest
from support import Server

from callgate import Client

os.environ |= {
    "OPENAI_AGENTS_DISABLE_TRACING": "1",
    "LANGSMITH_TRACING": "false",
    "LANGSMITH_TRACING_V2": "false",
    "LANGCHAIN_TRACING_V2": "false",
}


@pytest.fixture
def serve(tmp_path):
    servers = []

    def start(*flags, **options):
        servers.append(Server(tmp_path / f"server{len(servers)}", *flags, **options))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()


@pytest.fixture
def server(serve):
    return serve()


@pytest.fixture
def client(server):
    with Client(server.address, deadline=30) as client:
        yield client


@pytest.fixture
def session(client):
    return client.start_session(workspace="/ws")
