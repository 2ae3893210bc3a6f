"""What the sandbox adds to a command, through the real stack: python -m benchmarks.sandbox"""

import argparse
import json
import statistics
import subprocess
import time
from itertools import pairwise

from tests.support import viewer
from tests.support.provider import Call, Provider, Say
from tests.support.stack import Stack

FILES = 1000


def timed(action):
    began = time.perf_counter()
    action()
    return (time.perf_counter() - began) * 1000


def report(name, times):
    print(f"{name:48} median {statistics.median(times):6.0f} ms, slowest {max(times):6.0f} ms")


class Conversation:
    def __init__(self, client):
        self.client = client
        self.id = client.post("/api/conversations", json={}).json()["id"]
        self.base = f"/api/conversations/{self.id}"

    def stream(self, route, **body):
        text = self.client.post(f"{self.base}/{route}", json=body).text
        ended = json.loads(text.strip().rpartition("data: ")[2])
        assert ended.get("ok"), text

    def run(self, command="true"):
        self.stream("commands", command=command)

    def close_sandbox(self):
        self.client.delete(f"{self.base}/sandbox").raise_for_status()

    def added_to_rounds(self, provider, runs):
        """Rounds that run `exec` take turns with rounds whose call is refused before it runs."""

        def script(request):
            call = Call("exec", {"command": f": {request.round}", "timeout": request.round % 2})
            return Say(calls=[call]) if request.round < 2 * runs else "Done."

        provider.reset()
        provider.script(script)
        sent = self.client.post(f"{self.base}/messages", json={"content": "Go on"}).json()
        ends = [data for _, kind, data in viewer.events(self.client, sent) if kind == "tool_end"]
        assert [end["ok"] for end in ends] == [False, True] * runs, ends
        took = [(b.at - a.at) * 1000 for a, b in pairwise(provider.chats())]
        return [ran - refused for refused, ran in zip(took[::2], took[1::2], strict=True)]


def measure(conversation, provider, runs, label):
    report(f"A person's command, {label}", [timed(conversation.run) for _ in range(runs)])
    report(f"Added to an agent's round, {label}", conversation.added_to_rounds(provider, runs))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=20)
    runs = parser.parse_args().runs
    bare = [timed(lambda: subprocess.run(["sh", "-c", "true"], check=True)) for _ in range(runs)]
    report("`sh -c true` with no sandbox", bare)
    with Provider() as provider, Stack(provider.url) as stack:
        client = stack.client()
        client.put("/api/policy", json={"max_rounds": 2 * runs + 2}).raise_for_status()
        conversation, cold = Conversation(client), []
        for _ in range(5):
            conversation.close_sandbox()
            cold.append(timed(conversation.run))
        report("The first command, which opens the sandbox", cold)
        measure(conversation, provider, runs, "no files")

        making = f"for n in $(seq {FILES}); do seq $n 1200 > $n.txt; done"
        report(f"Saving {FILES:,} new files", [timed(lambda: conversation.run(making))])
        measure(conversation, provider, runs, f"{FILES:,} unchanged files")

        after_upload = []
        for number in range(5):
            client.put(f"{conversation.base}/files/1.txt", content=str(number)).raise_for_status()
            after_upload.append(timed(lambda n=number: conversation.run(f"grep -x {n} 1.txt")))
        report("A command after one of them was replaced", after_upload)
        conversation.close_sandbox()
        report("Opening a sandbox with all of them", [timed(conversation.run)])


main()
