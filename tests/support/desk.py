"""A conversation's folder, as a person and the scripted agent use it."""

import json
from urllib.parse import quote

from tests.support.provider import Call, Say, rounds


class Desk:
    def __init__(self, harness, provider, person, conversation):
        self.harness, self.provider, self.person = harness, provider, person
        self.id = conversation
        self.base = f"/api/conversations/{conversation}"

    @classmethod
    async def open(cls, harness, provider, person=None, **fields):
        person = person or harness.admin
        return cls(harness, provider, person, await person.conversation(**fields))

    def url(self, path):
        return f"{self.base}/files/{quote(path)}"

    async def put(self, path, content, **headers):
        response = await self.person.put(self.url(path), content=content, headers=headers)
        return response.raise_for_status().json()

    async def get(self, path, **params):
        return (await self.person.get(self.url(path), params=params)).raise_for_status().content

    async def post(self, route, **body):
        response = await self.person.post(f"{self.base}/{route}", json=body)
        assert response.is_success, response.text
        return response.json() if response.content else None

    async def items(self, route):
        return (await self.person.ok("GET", f"{self.base}/{route}"))["items"]

    async def paths(self):
        return [
            item["path"] + "/" * (item["kind"] == "folder") for item in await self.items("files")
        ]

    async def agent(self, *calls):
        """Has the agent make one `(tool, arguments)` call a round, and returns their results."""
        self.provider.script(rounds(*(Say(calls=[Call(*call)]) for call in calls), "Done."))
        self.task_id = await self.person.say("Go on.", self.id)
        await self.harness.run()
        assert (await self.person.task(self.task_id))["status"] == "completed"
        events = await self.person.events(self.task_id)
        return [data["output"] for _, kind, data in events if kind == "tool_end"]

    async def stream(self, route, **body):
        """The events of a command or of a notebook's run."""
        response = (await self.person.post(f"{self.base}/{route}", json=body)).raise_for_status()
        lines = response.text.split("\n")
        return [json.loads(line[6:]) for line in lines if line.startswith("data: ")]

    async def run(self, command, **options):
        """How a person's command ended, with all that it printed as `text`."""
        events = await self.stream("commands", command=command, **options)
        text = "".join(event["output"]["text"] for event in events if event["type"] == "output")
        return events[-1] | {"text": text}
