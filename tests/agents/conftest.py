import pytest

from rig.agents import AGENTS
from rig.isolation import breaches
from rig.project import Project


def pytest_configure():
    if breaches():
        raise pytest.UsageError(f"not isolated, so use tests/agents/run: {' '.join(breaches())}")


@pytest.fixture(scope="module", params=AGENTS, ids=lambda kind: kind.name)
def kind(request):
    """Runs a test with each agent."""
    return request.param


@pytest.fixture(scope="session")
def new_agent(tmp_path_factory):
    """Makes an agent of a kind, in a project of its own, with no hook yet."""
    return lambda kind: kind(Project(tmp_path_factory.mktemp(kind.name)))


@pytest.fixture
def agent(new_agent, kind):
    return new_agent(kind)
