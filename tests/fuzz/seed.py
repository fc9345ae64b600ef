"""Makes each target's first corpus, and its dictionary, from the project's own cases and tables."""

import hashlib
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

HERE = Path(__file__).parent
SERVER = HERE.parent.parent / "server"
# The tests of callgate/1 that have a tool of their name in policy/rules.yaml.
TESTS = ["sql", "email", "host", "regex", "gt", "same_as", "limit"]
# What a look at the disk finds, for targets/call.rs.
FOUND = ".env\nsrc/\nsrc/a.key\nsrc/link\t/etc/shadow\nvault/a"
# The digits that targets/shell.rs takes for dialects: 0 to 6, and 7 for plain words.
SHELLS, WINDOWS = "012347", "56"
DICTIONARY_WORDS = 1000

seeds: defaultdict[str, set[str]] = defaultdict(set)


def load(path: Path) -> Any:
    return yaml.load(path.read_text(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))


def leaves(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from leaves(item)
    else:
        yield str(value)


def add_line(line: str, dialects: str) -> None:
    seeds["parser"].add(line)
    seeds["shell"].update(dialect + line for dialect in dialects)


def add_file(content: Any, target: str | None = None) -> None:
    spellings = [content] if isinstance(content, str) else [json.dumps(content), yaml.dump(content)]
    for text in spellings:
        if target:
            seeds[target].add(text)
        elif "callgate/1" in text:
            seeds["rules"].add(text)
        elif "permissions" in text:
            seeds["claude_code"].add(text)
        elif "permission" in text:
            seeds["ordered"].add(text)
            seeds["opencode"].add(text)
        else:
            seeds["buckets"].add(text)


def add_call(policy: str, tool: str, subject: Any) -> None:
    text = subject if isinstance(subject, str) else json.dumps(subject)
    seeds["call"].add(f"{tool}\0{text}\0{FOUND}")
    if isinstance(subject, str) and tool in ("bash", "Bash"):
        add_line(subject, SHELLS[len(subject) % len(SHELLS)])
    if isinstance(subject, str) and tool == "PowerShell":
        add_line(subject, WINDOWS)
    if "callgate/1" not in policy:
        return
    if isinstance(subject, dict):
        seeds["rules"].add(f"{policy}\0{tool}\0{text}")
        for test in (test for test in TESTS if f'"{test}":' in policy):
            seeds["call"].update(f"{test}\0{leaf}" for leaf in leaves(subject))
    elif tool == "bash":
        seeds["rules"].add(f"{policy}\0{tool}\0{json.dumps({'command': subject})}")


def add_cases(cases: Any) -> None:
    for case in cases:
        for key in case.keys() & {"baseline", "policy", "planner"}:
            add_file(case[key])
        for key in case.keys() & {"settings", "tenant_settings"}:
            add_file(case[key], "settings")
        for step in case["steps"]:
            if step[0] in ("allow", "ask", "deny"):
                add_call(json.dumps(case.get("policy")), step[1], step[2])


def add_tools(rows: Any) -> None:
    """A call of each tool, with every field that its row names."""
    for names, row in rows.items():
        fields = {field.split("[")[0]: "src/*" for text in leaves(row) for field in text.split()}
        for subject in ("src/*", fields):
            add_call("", names.split()[0], subject)


def dictionary(texts: set[str]) -> str:
    """The commonest words, and runs of punctuation."""
    words = Counter(
        word for text in texts for word in set(re.findall(r"[\w.-]{2,32}|[^\w\s\0]{1,4}", text))
    )
    escaped = ("\\x" + word.encode().hex(" ") for word, _ in words.most_common(DICTIONARY_WORDS))
    return "".join('"' + word.replace(" ", "\\x") + '"\n' for word in escaped)


for path in (HERE.parent / "cases").glob("*.yaml"):
    add_cases(load(path))
add_tools(load(SERVER / "engine/data/tools.yaml"))
for path in (HERE / "policy").iterdir():
    add_file(path.read_text())
for line in (SERVER / "shell/tests/lines.txt").read_text().splitlines():
    add_line(line, SHELLS)
for path in (SERVER / "engine/tests/sql").iterdir():
    seeds["call"].update(f"sql\0{line}" for line in path.read_text().splitlines())
seeds["pattern"].add("a*b?name\naxxbéname")

for target, texts in seeds.items():
    folder = HERE / "corpus" / target
    folder.mkdir(parents=True, exist_ok=True)
    folder.with_suffix(".dict").write_text(dictionary(texts))
    for text in texts:
        (folder / hashlib.sha256(text.encode()).hexdigest()).write_text(text)
