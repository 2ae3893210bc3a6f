"""Outputs as people and the model see them."""

import re
from typing import Annotated, Literal

from pydantic import Field

from stepwell.services.records import Value
from stepwell.workspace.sandbox.outputs import Output, Printed, Raised

IMAGE_TYPES = ("image/png", "image/jpeg")
_TERMINAL_CODES = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|\x00")
_NOT_BASE64 = re.compile(r"[^A-Za-z0-9+/=]")


class StreamView(Value):
    type: Literal["stream"] = "stream"
    name: Literal["stdout", "stderr"]
    text: str


class DisplayView(Value):
    type: Literal["display"] = "display"
    text: str
    html: str | None
    """Show it only in a sandboxed frame."""
    image: str | None
    """A data URL."""


class ErrorView(Value):
    type: Literal["error"] = "error"
    name: str
    message: str
    traceback: str


OutputView = Annotated[StreamView | DisplayView | ErrorView, Field(discriminator="type")]


def view_of(output: Output) -> OutputView:
    if isinstance(output, Printed):
        return StreamView(name=output.name, text=_plain(output.text))
    if isinstance(output, Raised):
        traceback = _plain("\n".join(output.traceback))
        return ErrorView(name=output.ename, message=output.evalue, traceback=traceback)
    images = (
        f"data:{kind};base64,{_NOT_BASE64.sub('', data)}"
        for kind in IMAGE_TYPES
        if (data := output.text(kind))
    )
    text = output.text("text/markdown") or output.text("text/plain") or ""
    return DisplayView(text=_plain(text), html=output.text("text/html"), image=next(images, None))


def text_of(output: Output) -> str:
    view = view_of(output)
    if isinstance(view, StreamView):
        return view.text
    if isinstance(view, ErrorView):
        return f"{view.traceback or f'{view.name}: {view.message}'}\n"
    return f"[An image: {view.text}]\n" if view.image else f"{view.text}\n"


def _plain(text: str) -> str:
    return _TERMINAL_CODES.sub("", text)
