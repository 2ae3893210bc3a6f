"""Gold sets as files: YAML or JSON Lines."""

import base64
import json
import mimetypes
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

import yaml
from pydantic import ValidationError

from stepwell.errors import Invalid, TooLarge
from stepwell.evaluation.gold.cases import GoldCase, check_set
from stepwell.knowledge.reading.decoding import decode

MAX_BYTES = 4_000_000
TOO_LARGE = "A gold set can hold 4 MB, with its images and repeats. Split this one."

ReadImage = Callable[[str], bytes]
"""Gives the image that a case names, or raises `Invalid`."""


class GoldFile(NamedTuple):
    cases: tuple[GoldCase, ...]
    expert: str | None


class _Literal(yaml.SafeLoader):
    """Reads `no`, `007` and `1.10` as the text that was written, and refuses a key given twice."""

    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {  # type: ignore[misc]
        first: [(tag, form) for tag, form in found if tag.endswith((":null", ":merge"))]
        for first, found in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode) and key.value in seen:
                raise Invalid(f"Line {key.start_mark.line + 1} gives `{key.value}` a second time.")
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def read_gold(name: str, content: bytes, read_image: ReadImage) -> GoldFile:
    if len(content) > MAX_BYTES:
        raise TooLarge(TOO_LARGE)
    text = decode(content)
    try:
        document = (
            _json(text) if name.lower().endswith((".jsonl", ".ndjson", ".json")) else _yaml(text)
        )
        entries, expert = _contents(document)
        if _size(entries, {}) > MAX_BYTES:
            raise TooLarge(TOO_LARGE)
    except RecursionError:
        raise Invalid("The file is nested too deeply to be a gold set.") from None
    cases = tuple(_case(number, entry, read_image) for number, entry in enumerate(entries, 1))
    check_set(cases)
    if too_large(cases):
        raise TooLarge(TOO_LARGE)
    return GoldFile(cases, expert)


def read_gold_file(path: Path) -> GoldFile:
    """Its images are files in its folder, or below. A set from elsewhere can't name any other."""
    folder = path.parent.resolve()

    def read_image(name: str) -> bytes:
        if not (image := (folder / name).resolve()).is_relative_to(folder):
            raise Invalid(f"The image {name} is outside the gold set's folder. Move it there.")
        return _read(image)

    return read_gold(path.name, _read(path), read_image)


def too_large(cases: Sequence[GoldCase]) -> bool:
    return sum(len(c.model_dump_json(exclude_defaults=True).encode()) for c in cases) > MAX_BYTES


def write_gold(cases: Sequence[GoldCase], expert: str) -> str:
    """YAML that `read_gold` reads back as the same cases."""
    entries = [case.model_dump(mode="json", exclude_defaults=True) for case in cases]
    for entry in entries:
        entry["input"] = entry["input"][0] if len(entry["input"]) == 1 else entry["input"]
    document = {"expert": expert, "cases": entries}
    return yaml.safe_dump(document, allow_unicode=True, sort_keys=False, width=100)


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise Invalid(f"{path} can't be read: {error.strerror}.") from None


def _yaml(text: str) -> object:
    try:
        return yaml.load(text, _Literal)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise Invalid(f"Line {line} isn't valid YAML: {error.problem}.") from None
    except (yaml.YAMLError, ValueError) as error:
        raise Invalid(f"The file isn't valid YAML: {error}") from None


def _json(text: str) -> object:
    with suppress(ValueError):
        return json.loads(text, parse_float=str)
    entries = []
    for number, line in enumerate(text.split("\n"), 1):
        try:
            entries += [json.loads(line, parse_float=str)] if line.strip() else []
        except ValueError as error:
            cause = error.msg if isinstance(error, json.JSONDecodeError) else error
            raise Invalid(f"Line {number} isn't valid JSON: {cause}.") from None
    return entries


def _size(value: object, known: dict[int, int]) -> int:
    """With every YAML alias spelled out, which can be vastly more than the file."""
    if not isinstance(value, dict | list):
        return len(str(value)) + 1
    if id(value) not in known:
        parts = [*value, *value.values()] if isinstance(value, dict) else value
        known[id(value)] = 1 + sum(_size(part, known) for part in parts)
    return known[id(value)]


def _contents(document: object) -> tuple[list[object], str | None]:
    match document:
        case {"cases": list(entries), **rest}:
            if unknown := rest.keys() - {"expert", "defaults", "name", "description"}:
                raise Invalid(f"A gold set has no setting `{min(map(str, unknown))}`.")
            if not isinstance(defaults := rest.get("defaults") or {}, dict):
                raise Invalid("`defaults` must have the keys of a case.")
            entries = [defaults | each if isinstance(each, dict) else each for each in entries]
            return entries, str(rest["expert"]) if rest.get("expert") else None
        case {"input": _}:
            return [document], None
        case list() | None:
            return document or [], None
    raise Invalid("A gold set is a list of cases, or has that list under `cases`.")


def _case(number: int, entry: object, read_image: ReadImage) -> GoldCase:
    if not isinstance(entry, dict):
        raise Invalid(f"Case {number} needs an `id`, an `input` and an `expect`.")
    if named := entry.get("images"):
        images = named if isinstance(named, list) else [named]
        entry = entry | {"images": [_image(each, read_image) for each in images]}
    try:
        return GoldCase.model_validate(entry)
    except ValidationError as error:
        # A misspelt key is also reported as a missing one, and is the more telling of the two.
        fault = max(error.errors(), key=lambda each: each["type"] == "extra_forbidden")
        cause = _CAUSES.get(fault["type"], fault["msg"].removeprefix("Value error, "))
        where = f"Case {number} ({entry['id']})" if "id" in entry else f"Case {number}"
        raise Invalid(f"{where}, `{'.'.join(map(str, fault['loc']))}`: {cause}.") from None


def _image(named: object, read_image: ReadImage) -> object:
    if not isinstance(named, str):
        return named
    media_type, _ = mimetypes.guess_type(named)
    return {"media_type": media_type, "data": base64.b64encode(read_image(named)).decode()}


_CAUSES = {
    "extra_forbidden": "there is no such key",
    "missing": "it is missing",
    "string_pattern_mismatch": "it is blank",
    "string_type": "it must be text (in YAML, put quotes around text that has a colon)",
}
