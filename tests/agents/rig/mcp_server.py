"""An MCP server on standard input and output: mcp_server.py LOG

It appends each call to LOG. `echo` is for the model. `say_yes` and `say_no` stand for the person
at Claude Code's permission prompt.
"""

import json
import sys
from pathlib import Path
from typing import Any

Json = dict[str, Any]

TOOLS = ["echo", "say_yes", "say_no"]
SCHEMA = {"type": "object", "properties": {"text": {"type": "string"}}}


def call(tool: str, arguments: Json, log: Path) -> str:
    with log.open("a") as file:
        print(json.dumps({"tool": tool, "arguments": arguments}), file=file)
    if tool == "say_yes":
        return json.dumps({"behavior": "allow", "updatedInput": arguments["input"]})
    if tool == "say_no":
        return json.dumps({"behavior": "deny", "message": "The person said no."})
    return f"echoed {arguments['text']}"


def answer(method: str, params: Json, log: Path) -> Json:
    result: Json
    if method == "initialize":
        result = {
            "protocolVersion": params["protocolVersion"],
            # With resources, agents offer their tools for reading them.
            "capabilities": {"tools": {}, "resources": {}},
            "serverInfo": {"name": "demo", "version": "1"},
        }
    elif method == "tools/list":
        result = {"tools": [{"name": n, "description": n, "inputSchema": SCHEMA} for n in TOOLS]}
    elif method == "tools/call":
        text = call(params["name"], params["arguments"], log)
        result = {"content": [{"type": "text", "text": text}]}
    elif method == "resources/list":
        result = {"resources": [{"uri": "demo://note", "name": "note"}]}
    elif method == "ping":
        result = {}
    else:
        return {"error": {"code": -32601, "message": "no such method"}}
    return {"result": result}


def main() -> None:
    for line in sys.stdin:
        request = json.loads(line)
        if "id" in request:
            reply = answer(request["method"], request.get("params", {}), Path(sys.argv[1]))
            print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **reply}), flush=True)


if __name__ == "__main__":
    main()
