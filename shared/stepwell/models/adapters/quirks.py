"""How providers differ from the API that they claim to speak.

Some differences are known from the address. The rest are learned from a refusal, which costs
one quick request in each process, and works behind proxies and for providers we never met.
"""

import re
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple
from urllib.parse import urlsplit

from stepwell.models.endpoints import Api, Endpoint


@dataclass(frozen=True)
class Quirks:
    api: Api
    limit_field: Literal["max_tokens", "max_completion_tokens"] = "max_tokens"
    json_mode: Literal["json_schema", "json_object", "prompt"] = "json_schema"
    reasoning_back: Literal["with_calls", "always", "never"] = "with_calls"
    """When an earlier reply's reasoning is sent again."""
    signed_calls: bool = False
    """Whether a call that another model made needs a stand-in for its signature."""
    adaptive_thinking: bool = True
    """Older Claude models take a number of tokens in place of an effort."""
    stream_usage: bool = True
    temperature: bool = True
    reasoning_summary: bool = True
    encrypted_reasoning: bool = True
    cache_points: bool = True


_BY_HOST: dict[str, dict[str, Any]] = {
    "api.openai.com": {"limit_field": "max_completion_tokens"},
    "openai.azure.com": {"limit_field": "max_completion_tokens"},
    "api.deepseek.com": {"json_mode": "json_object", "reasoning_back": "always"},
    "generativelanguage.googleapis.com": {"signed_calls": True},
}


class Lesson(NamedTuple):
    """If a refusal matches `sign` while `quirk` is `was`, try again with it as `becomes`."""

    sign: str
    quirk: str
    was: object
    becomes: object


_JSON_MODE = r"response_format|json_schema|json_object|text\.format"
_LESSONS = (
    Lesson(r"\b(use|in) (the )?/?v1/responses", "api", "completions", "responses"),
    Lesson(r"use .?max_completion_tokens", "limit_field", "max_tokens", "max_completion_tokens"),
    Lesson(_JSON_MODE, "json_mode", "json_schema", "json_object"),
    Lesson(_JSON_MODE, "json_mode", "json_object", "prompt"),
    Lesson(r"missing .?reasoning_content|passed back", "reasoning_back", "with_calls", "always"),
    Lesson(r"reasoning_content|[.'\"]reasoning['\"]", "reasoning_back", "with_calls", "never"),
    Lesson(r"invalid .?signature.? in .?thinking", "reasoning_back", "with_calls", "never"),
    Lesson(r"thought_signature", "signed_calls", False, True),
    Lesson(r"adaptive|effort param", "adaptive_thinking", True, False),
    Lesson(r"stream_options|include_usage", "stream_usage", True, False),
    Lesson(r"temperature", "temperature", True, False),
    Lesson(r"reasoning.summar", "reasoning_summary", True, False),
    Lesson(r"encrypted content is not supported", "encrypted_reasoning", True, False),
    Lesson(r"cachePoint|cache_control|prompt caching", "cache_points", True, False),
)


def known_quirks(endpoint: Endpoint) -> Quirks:
    host = f".{urlsplit(endpoint.url).hostname}"
    known = next((quirks for name, quirks in _BY_HOST.items() if host.endswith(f".{name}")), {})
    if endpoint.api == "bedrock":
        known = {"cache_points": bool(re.search(r"claude|nova", endpoint.model))}
    return Quirks(endpoint.api, **known)


def learn(quirks: Quirks, refusal: str) -> Quirks | None:
    """What to try after that refusal. No lesson undoes another, so learning ends."""
    for lesson in _LESSONS:
        if getattr(quirks, lesson.quirk) == lesson.was and re.search(lesson.sign, refusal, re.I):
            change: dict[str, Any] = {lesson.quirk: lesson.becomes}
            return replace(quirks, **change)
    return None
