"""No agent can reach the network, or anything of the person who runs the tests."""

import os
import socket

from rig.isolation import breaches
from rig.project import Project


def test_a_process_has_only_loopback_an_empty_home_and_the_rigs_variables(tmp_path):
    project = Project(tmp_path)

    interfaces = project.run(["cat", "/proc/net/dev"]).splitlines()[2:]
    assert [line.split()[0] for line in interfaces] == ["lo:"]
    variables = dict(line.split("=", 1) for line in project.run(["env"]).splitlines())
    assert variables.keys() == {"HOME", "LANG", "PATH", "SHELL", "TMPDIR"}
    assert os.listdir(variables["HOME"]) == []


def test_the_check_before_every_run_finds_a_breach(monkeypatch):
    monkeypatch.setattr(socket, "if_nameindex", lambda: [(1, "lo"), (2, "eth0")])
    monkeypatch.setenv("ANTHROPIC_API_KEY", "a key")
    assert breaches() == ["eth0", "ANTHROPIC_API_KEY"]
