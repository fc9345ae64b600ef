"""Starts each target's corpus from the policies and calls in the decision cases."""

import hashlib
import json
from pathlib import Path
from typing import Any

import yaml

HERE = Path(__file__).parent


def add(target: str, text: str) -> None:
    folder = HERE / "corpus" / target
    folder.mkdir(parents=True, exist_ok=True)
    (folder / hashlib.sha256(text.encode()).hexdigest()).write_text(text)


def add_file(content: Any, target: str | None = None) -> None:
    spellings = [content] if isinstance(content, str) else [json.dumps(content), yaml.dump(content)]
    for text in spellings:
        if target:
            add(target, text)
        elif "callgate/1" in text:
            add("rules", text)
        elif "permissions" in text:
            add("claude_code", text)
        elif "permission" in text:
            add("ordered", text)
            add("opencode", text)
        else:
            add("buckets", text)


for path in (HERE.parent / "cases").glob("*.yaml"):
    for case in yaml.safe_load(path.read_text()):
        for key in case.keys() & {"baseline", "policy", "planner"}:
            add_file(case[key])
        if "settings" in case:
            add_file(case["settings"], "settings")
        for step in case["steps"]:
            for subject in step[2:3]:
                text = subject if isinstance(subject, str) else json.dumps(subject)
                if path.name == "rules.test.yaml" and isinstance(subject, dict):
                    add("rules", f"{json.dumps(case.get('policy'))}\0{step[1]}\0{text}")
                add("call", ("7" if step[1] == "bash" else "1") + text)
add("pattern", "a*b?name\naxxbéname")
