"""Talks to a running stack as a program would."""

import httpx2


def send(client, content, **conversation):
    """Starts a conversation with a message, and returns `{task_id, events_url}`."""
    made = client.post("/api/conversations", json=conversation).raise_for_status().json()
    path = f"/api/conversations/{made['id']}/messages"
    return client.post(path, json={"content": content}).raise_for_status().json()


def events(client, sent, after=0):
    """Yields `(id, type, data)` as they arrive, until the server closes the stream."""
    with client.stream("GET", sent["events_url"], headers={"Last-Event-ID": str(after)}) as reply:
        for event in httpx2.EventSource(reply.raise_for_status()):
            yield int(event.id), event.event, event.json()


def ask(client, content, **conversation):
    """The data of the `done` event."""
    *_, (_, _, done) = events(client, send(client, content, **conversation))
    return done
