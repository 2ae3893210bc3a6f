"""Puts streamed tool calls together, however a compatible server has cut or joined them."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from pydantic import JsonValue

from stepwell.models.messages import ToolSchema


@dataclass
class Piece:
    """A fragment of a call, or all that has come of one."""

    index: int | None = None
    id: str = ""
    name: str = ""
    arguments: str = ""
    extra: JsonValue = None


class CallAssembler:
    def __init__(self, tools: Sequence[ToolSchema]) -> None:
        self._tools = {tool.name: tool for tool in tools}
        self._calls: list[Piece] = []

    def add(self, piece: Piece) -> None:
        call = self._latest_for(piece)
        if call is None or self._starts_another(call, piece):
            self._calls.append(piece)
            return
        call.index = piece.index if call.index is None else call.index
        call.id = call.id or piece.id
        call.name += "" if piece.name == call.name else piece.name
        call.arguments += piece.arguments
        call.extra = call.extra or piece.extra

    def finish(self) -> list[Piece]:
        """The calls in order. Arguments that never came, or are broken, stay as they are."""
        calls: list[Piece] = []
        for call in self._calls:
            objects = _objects(call.arguments)
            waiting = [c for c in calls if c.index == call.index and self._lacks_arguments(c)]
            if waiting and len(objects) == len(waiting) + 1:
                # The calls were named first, and then all their arguments came as one.
                for owner, arguments in zip([*waiting, call], objects, strict=True):
                    owner.arguments = arguments
                calls.append(call)
            else:
                calls += self._unjoin(call, objects)
        for call in calls:
            if not call.arguments.strip() and not self._lacks_arguments(call):
                call.arguments = "{}"
        return calls

    def _latest_for(self, piece: Piece) -> Piece | None:
        placed = [c for c in self._calls if piece.index is None or c.index == piece.index]
        placed = placed or [c for c in self._calls if c.index is None and not piece.name]
        same_id = [call for call in placed if piece.id and call.id == piece.id]
        return next(reversed(same_id or placed), None)

    def _starts_another(self, call: Piece, piece: Piece) -> bool:
        if not (piece.name and call.name):
            # Some servers make up an id for every fragment, so a new id alone proves little.
            return bool(piece.id and call.id and piece.id != call.id and _objects(call.arguments))
        if piece.id and call.id and piece.id != call.id:
            unfinished = (call.arguments or piece.arguments) and not _objects(call.arguments)
            return not (unfinished and piece.name == call.name)
        if piece.name == call.name:
            return False
        return bool(call.arguments) or {call.name, piece.name} <= self._tools.keys()

    def _lacks_arguments(self, call: Piece) -> bool:
        tool = self._tools.get(call.name)
        return not call.arguments.strip() and (not tool or bool(tool.parameters.get("properties")))

    def _unjoin(self, call: Piece, objects: list[str]) -> list[Piece]:
        if len(objects) < 2:
            return [call]
        names = next(self._readings(call.name, len(objects)), None)
        if names is None:
            # A `{}` was a placeholder, and a repeat is the server sending the whole again.
            objects = list(dict.fromkeys(o for o in objects if json.loads(o))) or ["{}"]
            names = [call.name] * len(objects)
        first, *rest = zip(names, objects, strict=True)
        others = [Piece(call.index, name=name, arguments=arguments) for name, arguments in rest]
        return [replace(call, name=first[0], arguments=first[1]), *others]

    def _readings(self, joined: str, count: int) -> Iterator[list[str]]:
        """The ways to read `joined` as that many tools' names, run together."""
        if count == 0 and not joined:
            yield []
        for name in self._tools if count else ():
            if joined.startswith(name):
                yield from (
                    [name, *rest] for rest in self._readings(joined[len(name) :], count - 1)
                )


def _objects(text: str) -> list[str]:
    """The JSON objects that `text` is made of, or none if it holds anything else."""
    objects, rest = [], text.strip()
    while rest:
        try:
            value, end = json.JSONDecoder().raw_decode(rest)
        except (ValueError, RecursionError):
            return []
        if not isinstance(value, dict):
            return []
        objects.append(rest[:end])
        rest = rest[end:].lstrip(", \t\r\n")
    return objects
