"""OpenAI's Chat Completions API, which opencode speaks."""

import json

from rig.model.wire import LAST_WORDS, Conversation, event_stream, new_id, text_of
from rig.script import Call, Json


def read(request: Json) -> Conversation:
    tools = [tool["function"]["name"] for tool in request.get("tools", [])]
    conversation = Conversation(tools=tools)
    for message in request["messages"]:
        if message["role"] == "user":
            conversation.prompts.append(text_of(message["content"]))
        elif message["role"] == "tool":
            conversation.results.append(text_of(message["content"]))
    return conversation


def write(call: Call | None) -> str:
    delta: Json = {"role": "assistant"}
    if call:
        function = {"name": call.tool, "arguments": json.dumps(call.input)}
        delta["tool_calls"] = [
            {"index": 0, "id": new_id("call"), "type": "function", "function": function}
        ]
    else:
        delta["content"] = LAST_WORDS
    chunk = {
        "id": new_id("chat"),
        "object": "chat.completion.chunk",
        "choices": [
            {"index": 0, "delta": delta, "finish_reason": "tool_calls" if call else "stop"}
        ],
        "usage": {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2},
    }
    return event_stream([chunk]) + "data: [DONE]\n\n"
