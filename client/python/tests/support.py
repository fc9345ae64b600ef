"""The real server, and a stand-in that says what a test tells it to."""

import json
import os
import re
import subprocess
import threading
import time
from concurrent.futures import Future
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import httpx

from callgate import Client

REPOSITORY = Path(__file__).parents[3]
POLICY = """
format: callgate/1
rules:
- allow: [helper, lookup]
- deny: wipe
  message: Ask the owner.
- allow: refund
- ask: refund
  when: {input.amount: {gt: 100}}
- deny: refund
  when: {input.amount: {gt: 1000}}
  unless: {principal.roles: manager}
  message: Finance makes these.
- deny: lookup
  limit: {calls: 2}
"""
SHELL_POLICY = {"permission": {"bash": {"*": "ask", "ls *": "allow"}}}


def callgate(*arguments):
    command = [os.environ["CALLGATE_BINARY"], *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


def eventually(probe):
    """The first true value of `probe`."""
    for _ in range(3000):
        if found := probe():
            return found
        time.sleep(0.02)
    raise AssertionError("it never happened")


def in_background(work):
    future = Future()

    def run():
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


class Server:
    def __init__(self, folder, *flags, listen="127.0.0.1:0"):
        self.folder, self.flags, self.address = folder, flags, listen
        (folder / "policies").mkdir(parents=True)
        (folder / "policies/rules.yaml").write_text(POLICY)
        (folder / "policies/shell.json").write_text(json.dumps(SHELL_POLICY))
        self.start()

    def start(self):
        log = self.folder / "log"
        command = [os.environ["CALLGATE_BINARY"], "serve", "--listen", self.address, *self.flags]
        with log.open("w") as stderr:
            command += ["--policies", self.folder / "policies", "--metrics-listen", "127.0.0.1:0"]
            self.process = subprocess.Popen(command, stderr=stderr)

        def listening():
            assert self.process.poll() is None, log.read_text()
            return re.search(r"listening on (\S+)\s", log.read_text())

        self.address = eventually(listening)[1]
        self.metrics = re.search(r"metrics on (\S+)", log.read_text())[1]

    def stop(self):
        self.process.kill()
        self.process.wait()

    def restart(self):
        self.stop()
        self.start()

    def next_ask(self):
        with Client(self.address) as client:
            return eventually(client.asks)[0]

    def until_an_agent_waits(self):
        """An ask is in the inbox a moment before its agent has heard of it."""
        url = f"http://{self.metrics}/metrics"
        eventually(lambda: "callgate_inbox_waiters 1" in httpx.get(url, trust_env=False).text)

    def approve_from_another_process(self):
        ask = self.next_ask()
        server = ["--server", self.address]
        callgate("grant", *server, "--session", ask.session, "--once", ask.decision_id)


class StandIn(ThreadingHTTPServer):
    """Gives each of `replies` in turn: a body, `(status, body, headers)`, `HANG_UP` or `HANG`."""

    HANG_UP, HANG = object(), object()

    def __init__(self, *replies):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.replies, self.requests = list(replies), []
        self.address = f"127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["content-length"]))
        request = json.loads(body[body.index(b"{", 5 if body[0] == 0 else 0) :])
        self.server.requests.append((self.path.rpartition("/")[2], request))
        reply = self.server.replies.pop(0)
        if reply is StandIn.HANG:
            self.rfile.read()
        elif reply is not StandIn.HANG_UP:
            status, body, headers = reply if isinstance(reply, tuple) else (200, reply, {})
            body = body if isinstance(body, bytes) else json.dumps(body).encode()
            self.send_response(status)
            for name, value in {"content-length": len(body), **headers}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_):
        pass
