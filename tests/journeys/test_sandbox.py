"""Code runs through the real stack: its Lambda workers, web server and sandbox host."""

import json

from tests.support.provider import Call, Say, rounds


def test_the_agent_and_a_person_run_code_in_one_sandbox_that_holds_no_secret(stack, provider):
    client = stack.client()
    base = f"/api/conversations/{client.post('/api/conversations', json={}).json()['id']}"
    client.put(f"{base}/files/n.txt", content=b"20\n22\n").raise_for_status()
    command = (
        f"env > /tmp/env; cat {stack.data}/admin-key; awk '{{s+=$1}} END {{print s}}' n.txt > sum"
    )
    provider.script(rounds(Say(calls=[Call("exec", {"command": command})]), "Done."))

    sent = client.post(f"{base}/messages", json={"content": "Add these."}).json()
    events = client.get(sent["events_url"]).text
    assert "admin-key: No such file" in events
    assert client.get(f"{base}/files/sum").text == "42\n"

    frames = client.post(f"{base}/commands", json={"command": "cat /tmp/env"}).text
    seen = [json.loads(line[6:]) for line in frames.split("\n") if line.startswith("data: ")]
    environment = "".join(event["output"]["text"] for event in seen if event["type"] == "output")
    assert "HOME=/tmp" in environment
    assert not any(word in environment for word in ("STEPWELL_", "AWS_", "scripted-chat-key"))
    assert "bubblewrap" in stack.output
