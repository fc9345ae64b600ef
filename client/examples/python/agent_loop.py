"""An agent loop with the y / a / n prompt.

The arguments stand in for a model's shell calls, and the tool only prints
what it would run. See docs/clients.md for how to generate the stubs.
"""

import json
import os
import sys
import uuid

import grpc

from callgate.v1 import decision_pb2 as pb
from callgate.v1.decision_pb2_grpc import DecisionServiceStub

SERVER = os.environ.get("CALLGATE_SERVER", "127.0.0.1:50051")
SESSION = os.environ.get("CALLGATE_SESSION", str(uuid.uuid4()))
DEADLINE = 5.0


def may_run(gate: DecisionServiceStub, command: str) -> bool:
    """Decide a command. Only an allow or a person's yes lets it run."""
    request = pb.DecideRequest(
        session=SESSION,
        call_id=str(uuid.uuid4()),  # The model's id for the tool call.
        request_id=str(uuid.uuid4()),  # New for each decision, and kept for a resend.
        tool="bash",
        input_json=json.dumps({"command": command}),
        context=pb.Context(workspace=os.getcwd()),
    )
    decision = gate.Decide(request, timeout=DEADLINE)
    if decision.verdict == pb.VERDICT_ALLOW:
        return True
    print(decision.reason)
    return decision.verdict == pb.VERDICT_ASK and ask(gate, command, decision)


def ask(gate: DecisionServiceStub, command: str, decision: pb.DecideResponse) -> bool:
    """Prompt for a command, and grant the suggestions on `a`."""
    grants = [pb.NewGrant(tool=s.tool, pattern=s.pattern) for s in decision.suggestions]
    # `!r` escapes newlines and terminal controls, so a command cannot forge the prompt.
    always = f" | a always allow {[g.pattern for g in grants]!r}" if grants else ""
    print(f"bash wants to run {command!r}\ny allow once{always} | n deny", flush=True)

    answer = sys.stdin.readline().strip()
    if answer == "a" and grants:
        gate.Grant(pb.GrantRequest(session=SESSION, grants=grants), timeout=DEADLINE)
        return True
    return answer == "y"


def main() -> None:
    """Put each command to the gate, then start a new turn."""
    # By default the socket's path is sent as the host name, which is not valid HTTP/2.
    on_socket = [("grpc.default_authority", "localhost")]
    options = on_socket if SERVER.startswith("unix:") else None
    with grpc.insecure_channel(SERVER, options) as channel:
        gate = DecisionServiceStub(channel)
        for command in sys.argv[1:]:
            print("ran" if may_run(gate, command) else "skipped", repr(command))
        gate.ResetTurn(pb.ResetTurnRequest(session=SESSION), timeout=DEADLINE)


if __name__ == "__main__":
    try:
        main()
    except grpc.RpcError as error:
        sys.exit(f"no decision: {error.details()}")
