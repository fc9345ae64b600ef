"""Runs the Python in docs/clients.md."""

import ast
import asyncio
import inspect
import re

from agents import Agent, Runner, function_tool
from frameworks import LangChainModel, openai_model
from langchain.agents import create_agent
from langchain.tools import tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command
from support import REPOSITORY, in_background

MANUAL = (REPOSITORY / "docs/clients.md").read_text()
SNIPPETS = re.findall(r"(?ms)^```python\n(.*?)^```$", MANUAL)


def refund(amount: int) -> str:
    """Pays money back."""
    return f"refunded {amount}"


def calls(*amounts):
    return [("refund", {"amount": amount}) for amount in amounts]


def run(number, server, names):
    text = SNIPPETS[number].replace("http://127.0.0.1:50051", server.address)
    code = compile(text, "clients.md", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    if inspect.iscoroutine(started := eval(code, names)):
        asyncio.run(started)


def test_each_snippet_has_a_test():
    assert len(SNIPPETS) == 6


def test_openai_agents(server):
    model = openai_model(*calls(5, 5000))
    names = {"Runner": Runner, "agent": Agent("a", model=model, tools=[function_tool(refund)])}
    run(0, server, names)
    assert names["result"].final_output.startswith("refunded 5 | Denied.")

    names["agent"] = Agent("a", model=openai_model(*calls(500)), tools=[function_tool(refund)])
    run(2, server, names)
    assert names["result"].final_output == "refunded 500"


def test_langchain(server):
    names = {"create_agent": create_agent, "tools": [tool(refund)]}
    names["model"] = LangChainModel(calls=calls(5, 5000))
    run(1, server, names)
    result = names["agent"].invoke({"messages": ["Go."]})
    assert result["messages"][-1].text.startswith("refunded 5 | Denied.")

    names |= {"model": LangChainModel(calls=calls(500)), "saver": InMemorySaver()}
    names |= {"Command": Command, "config": {"configurable": {"thread_id": "thread"}}}
    run(3, server, names)
    assert names["result"]["messages"][-1].text == "refunded 500"


def test_a_loop_of_your_own_and_a_reviewer(server):
    agent = {"key": None, "tool_call_id": "call", "refund": refund}
    waiting = in_background(lambda: run(4, server, agent))
    server.next_ask()
    run(5, server, {"client": agent["client"], "is_fine": lambda ask: ask.tool == "refund"})
    waiting.result(60)
    assert agent["output"] == "refunded 500"
