"""A running `callgate serve`, with the project's policy."""

import json
import re
import subprocess
import time
from collections.abc import Callable
from typing import TypeVar

from rig.isolation import PATIENCE, TIMEOUT_FLAG, callgate
from rig.project import Project
from rig.script import Json

T = TypeVar("T")


def wait_for(find: Callable[[], T | None]) -> T:
    deadline = time.monotonic() + PATIENCE
    while not (found := find()):
        if time.monotonic() > deadline:
            raise TimeoutError
        time.sleep(0.1)
    return found


class Server:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.audit_log = project.folder / "audit.jsonl"
        log = project.folder / "server.log"
        command = [
            str(callgate()),
            "serve",
            f"--policies={project.policies}",
            f"--audit-log={self.audit_log}",
            "--listen=127.0.0.1:0",
            "--drain-delay=0s",
        ]
        with log.open("w") as errors:
            self.process = subprocess.Popen(command, env=project.environment, stderr=errors)
        address = wait_for(lambda: re.search(r"listening on (\S+)\s", log.read_text()))[1]
        self.flag = f"--server=http://{address}"

    def stop(self) -> None:
        self.process.terminate()
        self.process.wait(PATIENCE)

    def stop_and_read_audit_log(self) -> list[Json]:
        """The log is whole only once the server has stopped."""
        self.stop()
        return [json.loads(line) for line in self.audit_log.read_text().splitlines()]

    def inbox(self) -> list[Json]:
        listing = self.project.callgate("asks", "list", "--json", self.flag, TIMEOUT_FLAG)
        return [json.loads(line) for line in listing.splitlines()]

    def answer(self, ask: Json, verb: str, *flags: str) -> None:
        self.project.callgate("asks", verb, ask["decisionId"], self.flag, TIMEOUT_FLAG, *flags)
