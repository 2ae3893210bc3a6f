"""Reads a task's events to the end of a run, across dropped connections and restarts."""

import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import httpx2

from stepwell.cli.client import Client, raise_for_problem

PATIENCE_SECONDS = 60


class Heard(NamedTuple):
    type: str
    data: Any


class Follower:
    def __init__(self, client: Client, events_url: str) -> None:
        self._client = client
        self._url = events_url
        self._last_id = "0"

    def until_done(self) -> Iterator[Heard]:
        heard_at = time.monotonic()
        while time.monotonic() - heard_at < PATIENCE_SECONDS:
            headers = {"Last-Event-ID": self._last_id}
            with (
                suppress(httpx2.TransportError),
                self._client.http.stream("GET", self._url, headers=headers) as response,
            ):
                if not response.is_server_error:
                    raise_for_problem(response)
                    try:
                        for event in httpx2.EventSource(response, max_event_size=None):
                            self._last_id = event.id
                            yield Heard(event.event, event.json())
                            if event.event == "done":
                                return
                    finally:
                        heard_at = time.monotonic()
            time.sleep(1)
        raise self._client.unreachable()
