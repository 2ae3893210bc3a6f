"""What a server sends, in Stepwell's terms."""

import base64
import json
from collections.abc import Callable
from dataclasses import dataclass

import mcp_types as types

from stepwell.connectors.mcp.records import ListedTool

LONGEST_DESCRIPTION = 2000


@dataclass(frozen=True)
class Enclosure:
    media_type: str
    content: bytes


@dataclass(frozen=True)
class Outcome:
    ok: bool
    text: str
    enclosures: list[Enclosure]


def listed(tool: types.Tool) -> ListedTool:
    # A provider refuses the whole request if one tool's schema lacks these two keys.
    schema = {"properties": {}, **tool.input_schema, "type": "object"}
    schema.pop("$schema", None)
    description = (tool.description or tool.title or "").strip()[:LONGEST_DESCRIPTION]
    return ListedTool(name=tool.name, description=description, parameters=schema)


def outcome(result: types.CallToolResult, redact: Callable[[str], str]) -> Outcome:
    parts = [_part(block) for block in result.content]
    texts = [part for part in parts if isinstance(part, str)]
    if not texts and result.structured_content is not None:
        texts = [json.dumps(result.structured_content, ensure_ascii=False)]
    enclosures = [part for part in parts if isinstance(part, Enclosure)]
    return Outcome(not result.is_error, redact("\n".join(texts)), enclosures)


def _part(block: types.ContentBlock) -> str | Enclosure:
    match block:
        case types.TextContent():
            return block.text
        case types.ImageContent() | types.AudioContent():
            return Enclosure(block.mime_type, base64.b64decode(block.data))
        case types.ResourceLink():
            return f"{block.name}: {block.uri}"
        case types.EmbeddedResource(resource=resource):
            if isinstance(resource, types.TextResourceContents):
                return resource.text
            return Enclosure(resource.mime_type or "", base64.b64decode(resource.blob))
