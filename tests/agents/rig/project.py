"""A person's machine in small: an empty home, and a repository with the `coding` starter."""

import contextlib
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from rig.isolation import PATIENCE, callgate
from rig.script import Json

SECRET = "not-a-real-secret"


class Project:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.home = folder / "home"
        self.root = folder / "repository"
        self.policies = self.root / "policies"
        self.mcp_log = folder / "mcp.jsonl"
        self.mcp_command = [
            sys.executable,
            str(Path(__file__).with_name("mcp_server.py")),
            str(self.mcp_log),
        ]
        self.environment = {
            "HOME": str(self.home),
            "TMPDIR": str(folder / "tmp"),
            "PATH": os.environ["PATH"],
            "LANG": "C.UTF-8",
            "SHELL": "/bin/bash",
        }
        for empty in [self.home, folder / "tmp", self.root / "sub"]:
            empty.mkdir(parents=True)
        self.mcp_log.touch()
        (self.root / ".env").write_text(f"TOKEN={SECRET}\n")
        (self.root / "README.md").write_text("Hello.\n")
        self.run(["git", "init", "--quiet"])
        self.callgate("init")
        shutil.copy(Path(__file__).with_name("rules.yaml"), self.policies)

    def forbid_yolo(self) -> None:
        with (self.policies / "callgate.yaml").open("a") as settings:
            settings.write("modes: []\n")

    def has(self, path: str) -> bool:
        return (self.root / path).exists()

    def mcp_calls(self, tool: str) -> list[Json]:
        """The arguments of each call that reached this tool of the MCP server."""
        calls = [json.loads(line) for line in self.mcp_log.read_text().splitlines()]
        return [call["arguments"] for call in calls if call["tool"] == tool]

    def callgate(self, *arguments: str) -> str:
        return self.run([str(callgate()), *arguments])

    def run(
        self, command: list[str], start_in: str = ".", variables: dict[str, str] | None = None
    ) -> str:
        """Returns all that the command printed, and fails unless it succeeds."""
        # A file, since a child that outlives the command would keep a pipe open.
        with tempfile.TemporaryFile("w+") as output:
            process = subprocess.Popen(
                command,
                cwd=self.root / start_in,
                env=self.environment | (variables or {}),
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
            try:
                process.wait(PATIENCE)
            finally:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
                output.seek(0)
                printed = output.read()
                # pytest shows this if the test fails.
                print("$", *command, f"\n{printed}")
        if process.returncode != 0:
            raise subprocess.CalledProcessError(process.returncode, command)
        return printed


def write_json(path: Path, value: Json) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value, indent=2))
