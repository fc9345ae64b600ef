"""Anthropic's Messages API, which Claude Code speaks."""

import json

from rig.model.wire import LAST_WORDS, Conversation, event_stream, new_id, text_of
from rig.script import Call, Json


def read(request: Json) -> Conversation:
    conversation = Conversation(tools=[tool["name"] for tool in request.get("tools", [])])
    for message in request["messages"]:
        if message["role"] != "user":
            continue
        if isinstance(message["content"], str):
            conversation.prompts.append(message["content"])
            continue
        for part in message["content"]:
            if part["type"] == "text":
                conversation.prompts.append(part["text"])
            elif part["type"] == "tool_result":
                conversation.results.append(text_of(part.get("content", "")))
    return conversation


def write(call: Call | None) -> str:
    if call:
        block = {"type": "tool_use", "id": new_id("toolu"), "name": call.tool, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call.input)}
    else:
        block = {"type": "text", "text": ""}
        delta = {"type": "text_delta", "text": LAST_WORDS}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {
        "id": new_id("msg"),
        "type": "message",
        "role": "assistant",
        "model": "scripted",
        "content": [],
        "usage": usage,
    }
    stop = {"stop_reason": "tool_use" if call else "end_turn"}
    return event_stream(
        [
            {"type": "message_start", "message": message},
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": stop, "usage": usage},
            {"type": "message_stop"},
        ]
    )
