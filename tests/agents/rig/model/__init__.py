"""A model on loopback that follows a script."""

import json
import threading
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from rig.isolation import PATIENCE
from rig.model import anthropic, chat, gemini, responses
from rig.model.wire import Conversation
from rig.script import Call, Script, Transcript

# By the end of a request's path.
PROTOCOLS = {
    "/messages": (anthropic.read, anthropic.write),
    "/responses": (responses.read, responses.write),
    "/chat/completions": (chat.read, chat.write),
    ":streamGenerateContent": (gemini.read, gemini.write),
}


class Model(ThreadingHTTPServer):
    """Serves for the length of a `with` block.

    The next call follows from the request alone, so a request that is sent again does no harm.
    """

    def __init__(self, script: Script) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.transcript = Transcript()
        self.scripts = script.with_subagents()
        self.finished = {script.prompt: threading.Event() for script in self.scripts}

    def __enter__(self) -> "Model":
        threading.Thread(target=self.serve_forever, args=[0.02]).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    def next_call(self, conversation: Conversation) -> Call | None:
        script = self.script_of(conversation)
        if not script:
            return None
        self.transcript.offered.update(conversation.tools)
        for name, result in zip(script.calls, conversation.results, strict=False):
            # An agent may shorten an old result.
            self.transcript.told.setdefault(name, result)

        calls = list(script.calls.values())
        made = len(conversation.results)
        for call in calls[:made]:
            # Codex's subagents run beside their parent, and are stopped when it ends.
            if call.starts:
                self.finished[call.starts.prompt].wait(PATIENCE / 2)
        if made < len(calls):
            return calls[made]
        self.finished[script.prompt].set()
        return script.closing

    def script_of(self, conversation: Conversation) -> Script | None:
        # A request with no tools is for something else, such as a title.
        if not conversation.tools:
            return None
        for prompt in conversation.prompts:
            for script in self.scripts:
                if script.prompt in prompt:
                    return script
        return None


class Handler(BaseHTTPRequestHandler):
    server: Model

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["content-length"])).decode()
        for ending, (read, write) in PROTOCOLS.items():
            if urlsplit(self.path).path.endswith(ending):
                call = self.server.next_call(read(json.loads(body)))
                if call:
                    call = call.filled_from(body)
                self.send_response(HTTPStatus.OK)
                self.send_header("content-type", "text/event-stream")
                self.end_headers()
                self.wfile.write(write(call).encode())
                return
        self.send_error(HTTPStatus.NOT_FOUND)

    def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
        """Logs nothing. Errors are still logged."""
