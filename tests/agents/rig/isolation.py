"""What `run` sets up, and the check that it did."""

import os
import socket
from pathlib import Path

VARIABLES = {"CALLGATE", "KIT", "PATH", "LANG", "TMPDIR", "USER"}
PYTESTS_OWN = {"PYTEST_VERSION", "PYTEST_CURRENT_TEST"}

# Seconds. Only a failure waits this long, so it is far more than a loaded machine needs.
PATIENCE = 240
TIMEOUT_FLAG = "--timeout=60s"


def breaches() -> list[str]:
    """The network interfaces and variables that this process should not have."""
    interfaces = [name for _, name in socket.if_nameindex() if name != "lo"]
    variables = [name for name in os.environ if name not in VARIABLES | PYTESTS_OWN]
    return interfaces + variables


def callgate() -> Path:
    return Path(os.environ["CALLGATE"])


def agent_program(name: str) -> Path:
    """The pinned copy, and never one on PATH."""
    return Path(os.environ["KIT"], "node_modules", ".bin", name)
