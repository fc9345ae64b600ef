"""Installs the package as the manual says, with no framework. Slow, so it runs only by name."""

import subprocess
import sys

import pytest
from support import REPOSITORY

USER = """
import importlib.resources, sys
from callgate import Call, Client
assert importlib.resources.files("callgate").joinpath("py.typed").is_file()
print(Client(sys.argv[1]).start_session().decide(Call("wipe", {})).verdict)
"""


def output(*command, cwd):
    return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout


def wheel(folder):
    output(sys.executable, "-m", "build", "--outdir", ".", REPOSITORY / "client/python", cwd=folder)
    return next(folder.glob("*.whl"))


def git_url(folder):
    output("git", "clone", "--quiet", REPOSITORY, "source", cwd=folder)
    return f"callgate-client @ git+file://localhost{folder}/source#subdirectory=client/python"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_it_installs_and_gets_a_decision(server, tmp_path, source):
    output(sys.executable, "-m", "venv", "--without-pip", "venv", cwd=tmp_path)
    python = tmp_path / "venv/bin/python"
    pip = [sys.executable, "-m", "pip", "--python", python]
    output(*pip, "install", "--no-compile", source(tmp_path), cwd=tmp_path)
    assert output(python, "-I", "-c", USER, server.address, cwd=tmp_path) == "deny\n"
