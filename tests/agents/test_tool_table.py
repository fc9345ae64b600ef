"""Every tool that an agent offers its model has a row in server/engine/data/tools.yaml."""

import json
import subprocess

from rig.isolation import TIMEOUT_FLAG, callgate


def without_a_row(tools, empty_folder):
    missing = []
    for tool in sorted(tools):
        command = [callgate(), "check", "--json", TIMEOUT_FLAG, tool, "{}"]
        printed = subprocess.run(command, cwd=empty_folder, capture_output=True).stdout
        rule = json.loads(printed)["rule"]
        # With no policy, only a tool that has no row falls through to the last default.
        if rule and rule["text"] == "*: ask":
            missing.append(tool)
    return missing


def test_each_offered_tool_has_a_row(agent, tmp_path):
    tools = agent.offered_tools()
    assert len(tools) > 10
    missing = without_a_row(tools, tmp_path)
    assert not missing, f"add a row for {', '.join(missing)}"


def test_a_tool_with_no_row_is_found(tmp_path):
    assert without_a_row({"Bash", "Teleport", "todowrite"}, tmp_path) == ["Teleport"]
