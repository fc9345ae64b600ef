"""What the model does, and what it learns."""

import re
import uuid
from dataclasses import dataclass, field, replace
from typing import Any

Json = dict[str, Any]


@dataclass
class Call:
    tool: str
    # Text is the input of one of Codex's free-form tools. A field that is a regular expression
    # stands for its match in the conversation so far, such as a path that the agent made up.
    input: Json | str
    namespace: str | None = None
    # The script of the subagent that this call starts.
    starts: "Script | None" = None

    def filled_from(self, conversation: str) -> "Call":
        if isinstance(self.input, str):
            return self
        filled = dict(self.input)
        for name, value in self.input.items():
            if isinstance(value, re.Pattern):
                filled[name] = value.findall(conversation)[-1]
        return replace(self, input=filled)


@dataclass
class Script:
    """Calls that the model makes one by one. Their names are for the test alone."""

    calls: dict[str, Call]
    # How to end, where the agent takes no plain text for an end.
    closing: Call | None = None
    # The model follows this script in a conversation that starts with these words.
    prompt: str = field(default_factory=lambda: f"Follow script {uuid.uuid4().hex}.")

    def with_subagents(self) -> list["Script"]:
        scripts = [self]
        for call in self.calls.values():
            if call.starts:
                scripts += call.starts.with_subagents()
        return scripts


@dataclass
class Transcript:
    # The result of each call, by its name in the script, as the model got it.
    told: dict[str, str] = field(default_factory=dict)
    # The tools that the model was offered, as `NAME` or `NAMESPACE.NAME`.
    offered: set[str] = field(default_factory=set)
    # What the agent printed for the person.
    printed: str = ""
