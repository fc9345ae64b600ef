"""Google's Gemini API, which Gemini CLI speaks."""

from rig.model.wire import LAST_WORDS, Conversation, event_stream, new_id
from rig.script import Call, Json


def read(request: Json) -> Conversation:
    conversation = Conversation()
    for group in request.get("tools", []):
        conversation.tools += [tool["name"] for tool in group.get("functionDeclarations", [])]
    for message in request["contents"]:
        for part in message["parts"]:
            if "functionResponse" in part:
                # It has an `output` or an `error`.
                values = part["functionResponse"]["response"].values()
                conversation.results.append("\n".join(str(value) for value in values))
            elif message["role"] == "user":
                conversation.prompts.append(part.get("text", ""))
    return conversation


def write(call: Call | None) -> str:
    part: Json = {"text": LAST_WORDS}
    if call:
        part = {"functionCall": {"id": new_id("call"), "name": call.tool, "args": call.input}}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    usage = {"promptTokenCount": 1, "totalTokenCount": 2}
    return event_stream([{"candidates": [candidate], "usageMetadata": usage}])
