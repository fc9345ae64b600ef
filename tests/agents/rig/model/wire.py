"""What the wire protocols have in common."""

import json
import uuid
from dataclasses import dataclass, field
from typing import Any

from rig.script import Json

LAST_WORDS = "The script is over."


@dataclass
class Conversation:
    """What a request says, in any protocol."""

    prompts: list[str] = field(default_factory=list)
    results: list[str] = field(default_factory=list)
    tools: list[str] = field(default_factory=list)


def new_id(prefix: str) -> str:
    return f"{prefix}_{uuid.uuid4().hex[:24]}"


def text_of(content: Any) -> str:
    """Content is text, or a list of parts of which some have text."""
    if isinstance(content, str):
        return content
    return "\n".join(part.get("text", "") for part in content)


def event_stream(events: list[Json]) -> str:
    stream = ""
    for event in events:
        if "type" in event:
            stream += f"event: {event['type']}\n"
        stream += f"data: {json.dumps(event)}\n\n"
    return stream
