"""The ways in which a call does not run."""

from ._types import Decision


class Error(Exception):
    """Do not run the call."""


class Unreachable(Error):
    """The connection could not be made, or broke."""


class TimedOut(Error):
    """The deadline passed."""


class BadReply(Error):
    """The reply is not one that this client understands, such as an unknown verdict."""


class Refused(Error):
    """The server answered with a status, whose `code` is such as `permission_denied`."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return f"{self.message} ({self.code})"


class NotAllowed(Error):
    """The call was denied, or is an ask that nobody approved. Its text is fit for a model."""

    def __init__(self, decision: Decision) -> None:
        super().__init__(decision)
        self.decision = decision

    def __str__(self) -> str:
        lead = "Not run, since nobody approved it." if self.decision.verdict == "ask" else "Denied."
        return " ".join([lead, self.decision.reason, *self.decision.messages])
