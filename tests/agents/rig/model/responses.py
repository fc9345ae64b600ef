"""OpenAI's Responses API, which Codex speaks."""

import json

from rig.model.wire import LAST_WORDS, Conversation, event_stream, new_id, text_of
from rig.script import Call, Json


def read(request: Json) -> Conversation:
    conversation = Conversation(tools=tool_names(request.get("tools") or []))
    for item in request["input"]:
        kind = item.get("type", "message")
        conversation.tools += tool_names(item.get("tools", []))
        if kind.endswith("_call_output"):
            conversation.results.append(text_of(item["output"]))
        elif kind == "agent_message" or item.get("role") == "user":
            conversation.prompts.append(json.dumps(item["content"]))
    return conversation


def tool_names(tools: list[Json]) -> list[str]:
    names = []
    for tool in tools:
        if tool["type"] == "namespace":
            names += [f"{tool['name']}.{name}" for name in tool_names(tool["tools"])]
        else:
            # A tool that the API itself runs has only a type.
            names.append(tool["name"] if "name" in tool else tool["type"])
    return names


def write(call: Call | None) -> str:
    response = {"id": new_id("resp")}
    usage = {"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}
    return event_stream(
        [
            {"type": "response.created", "response": response},
            {"type": "response.output_item.done", "item": output_item(call)},
            {"type": "response.completed", "response": {**response, "usage": usage}},
        ]
    )


def output_item(call: Call | None) -> Json:
    if not call:
        content = [{"type": "output_text", "text": LAST_WORDS}]
        return {"type": "message", "role": "assistant", "id": new_id("msg"), "content": content}
    item = {"call_id": new_id("call"), "name": call.tool, "namespace": call.namespace}
    if isinstance(call.input, str):
        return {**item, "type": "custom_tool_call", "input": call.input}
    return {**item, "type": "function_call", "arguments": json.dumps(call.input)}
