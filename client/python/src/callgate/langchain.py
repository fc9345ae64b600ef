"""Puts callgate before the tools of a LangChain agent."""

from collections.abc import Awaitable, Callable, Collection, Coroutine
from typing import Annotated, Any

from langchain.agents.middleware import (
    AgentMiddleware,
    ModelRequest,
    ModelResponse,
    ToolCallRequest,
)
from langchain.agents.middleware.human_in_the_loop import (
    ApproveDecision,
    HITLRequest,
    RejectDecision,
)
from langchain_core.messages import AIMessage, AnyMessage, HumanMessage, ToolCall, ToolMessage
from langchain_core.tools import BaseTool
from langgraph.config import get_config
from langgraph.types import Command, interrupt
from pydantic import BaseModel, Field, create_model
from typing_extensions import TypedDict

from ._arguments import input_json
from ._client import DEFAULT_WAIT, AsyncSession
from ._gate import Asks, Gate, Sessions, invalid_arguments, leave_ticket, turn_of
from ._sync import block_on
from ._types import Call

__all__ = ["CallgateMiddleware"]

# In a model's message: why each of its calls must pause, by the call's id. A resumed call is
# decided afresh, and one that asks no longer must still heed the person who rejected it.
QUESTIONS = "callgate_asks"

Result = ToolMessage | Command[Any]


class _Answer(TypedDict):
    decisions: Annotated[list[ApproveDecision | RejectDecision], Field(min_length=1, max_length=1)]


class CallgateMiddleware(AgentMiddleware[Any, Any]):
    """Decides every tool call of an agent. It must be the last middleware.

    Args:
        session: A session or, for an agent that serves many, a function from the run's `context`.
        asks: "inbox" waits for a reviewer, for `wait` seconds. "pause" interrupts the graph.
        ungated: Names or types of tools that the model's provider runs, to run undecided.
    """

    def __init__(
        self,
        session: Sessions,
        *,
        asks: Asks = "inbox",
        wait: float = DEFAULT_WAIT,
        ungated: Collection[str] = (),
    ) -> None:
        super().__init__()
        self._gate = Gate.of(session, asks, wait, ungated)

    def wrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], ModelResponse[Any]]
    ) -> ModelResponse[Any]:
        self._check_tools(request, handler)
        response = handler(request)
        block_on(self._note_questions(self._session(request), request, response))
        return response

    async def awrap_model_call(
        self,
        request: ModelRequest[Any],
        handler: Callable[[ModelRequest[Any]], Awaitable[ModelResponse[Any]]],
    ) -> ModelResponse[Any]:
        self._check_tools(request, handler)
        response = await handler(request)
        await self._note_questions(self._session(request), request, response)
        return response

    def wrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Result]
    ) -> Result:
        refusal = block_on(self._begin(request, handler))
        return handler(request) if refusal is None else refusal

    async def awrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Awaitable[Result]]
    ) -> Result:
        refusal = await self._begin(request, handler)
        return await handler(request) if refusal is None else refusal

    def _session(self, request: ModelRequest[Any] | ToolCallRequest) -> AsyncSession:
        agent = get_config().get("metadata", {}).get("lc_agent_name", "")
        return self._gate.session(request.runtime.context, agent)

    def _check_tools(self, request: ModelRequest[Any], handler: Callable[..., object]) -> None:
        _require_last(handler.__qualname__.startswith("create_agent."))
        for tool in request.tools:
            if isinstance(tool, dict):
                name = tool.get("name") or tool.get("type") or next(iter(tool), "")
                self._gate.refuse_unless_ungated(name)

    async def _note_questions(
        self, session: AsyncSession, request: ModelRequest[Any], response: ModelResponse[Any]
    ) -> None:
        message = _last_reply(response.result)
        if self._gate.asks != "pause" or message is None:
            return
        tools = {tool.name: tool for tool in request.tools if isinstance(tool, BaseTool)}
        questions = {}
        for tool_call in message.tool_calls:
            try:
                call = _call(tool_call, tools.get(tool_call["name"]), request.state["messages"])
            except ValueError:
                continue  # The model is told when the call's time comes.
            if (question := await self._gate.question(session, call)) is not None:
                await leave_ticket(session, call)
                questions[call.id] = question
        if questions:
            message.response_metadata[QUESTIONS] = questions

    def _begin(
        self, request: ToolCallRequest, handler: Callable[..., object]
    ) -> Coroutine[Any, Any, ToolMessage | None]:
        """Does what needs the graph's own thread, and gives the rest to be awaited."""
        _require_last(handler.__qualname__.startswith("ToolNode."))
        return self._refusal(self._session(request), request, _pause(request))

    async def _refusal(
        self,
        session: AsyncSession,
        request: ToolCallRequest,
        answer: ApproveDecision | RejectDecision | None,
    ) -> ToolMessage | None:
        if request.tool is None:
            return None  # There is nothing to run, as LangChain will tell the model.
        if answer is not None and answer["type"] != "approve":
            return _error(request, f"Denied. A person rejected it. {answer.get('message', '')}")
        try:
            call = _call(request.tool_call, request.tool, request.state["messages"])
        except ValueError as error:
            return _error(request, invalid_arguments(error))
        refusal = await self._gate.refusal(session, call, lambda: answer is not None)
        return None if refusal is None else _error(request, refusal)


def _require_last(is_last: bool) -> None:
    # LangChain tells a middleware nothing of its place but whose function comes next.
    if not is_last:
        raise ValueError(
            "CallgateMiddleware must be the last middleware: one after it could add a tool, or "
            "change a call that has been decided."
        )


def _last_reply(messages: Collection[object]) -> AIMessage | None:
    replies = [message for message in messages if isinstance(message, AIMessage)]
    return replies[-1] if replies else None


def _pause(request: ToolCallRequest) -> ApproveDecision | RejectDecision | None:
    """Interrupts the graph as LangChain's own approvals do, if this call has a question."""
    call = request.tool_call
    message = _last_reply(request.state["messages"])
    questions = message.response_metadata.get(QUESTIONS, {}) if message else {}
    if request.tool is None or call["id"] not in questions:
        return None
    name = request.tool.name
    question = HITLRequest(
        action_requests=[
            {"name": name, "args": call["args"], "description": questions[call["id"]]}
        ],
        review_configs=[{"action_name": name, "allowed_decisions": ["approve", "reject"]}],
    )
    return interrupt(question, response_schema=_Answer)["decisions"][0]


def _call(tool_call: ToolCall, tool: BaseTool | None, messages: list[AnyMessage]) -> Call:
    if tool is None:
        raise ValueError(f"there is no tool {tool_call['name']!r}")
    arguments, schema = tool_call["args"], tool.args_schema
    if schema is None or isinstance(schema, dict):
        text = input_json(arguments, None)
    elif issubclass(schema, BaseModel):
        # What the graph injects, such as its state, is not the model's and is not sent.
        injected = _injected(schema, tool)
        absent: dict[str, Any] = {name: (Any, Field(default_factory=dict)) for name in injected}
        given = {name: value for name, value in arguments.items() if name not in injected}
        text = input_json(given, create_model(schema.__name__, __base__=schema, **absent))
    else:
        raise TypeError(f"callgate cannot read the schema of {tool.name!r}: use pydantic 2")
    said = [message.id for message in messages if isinstance(message, HumanMessage)]
    return Call(tool.name, text, id=tool_call["id"] or "", turn=turn_of(said))


def _injected(schema: type[BaseModel], tool: BaseTool) -> set[str]:
    shown = getattr(tool.tool_call_schema, "model_fields", schema.model_fields)
    return schema.model_fields.keys() - shown.keys()


def _error(request: ToolCallRequest, text: str) -> ToolMessage:
    call = request.tool_call
    return ToolMessage(text.strip(), name=call["name"], tool_call_id=call["id"], status="error")
