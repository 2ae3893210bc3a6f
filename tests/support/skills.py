"""Skills and experts as people upload them."""

import io
import zipfile

from tests.support.provider import Call, Say, rounds


def skill_md(name="refunds", description="Decide a refund.", instructions="Refund within 30 days."):
    return f"---\nname: {name}\ndescription: {description}\n---\n\n{instructions}\n"


def zip_of(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


async def upload(person, path, content, method="POST", **params):
    """`content` is a file's, or a folder's by path."""
    data = zip_of(content) if isinstance(content, dict) else content
    return await person.request(method, path, files={"file": ("upload", data)}, params=params)


async def add_skill(person, content=None, **params):
    """Returns the first skill's address."""
    response = await upload(person, "/api/skills", content or skill_md(), **params)
    assert response.status_code == 201, response.text
    return f"/api/skills/{response.json()['items'][0]['id']}"


async def add_expert(person, name="clerk", instructions="You are the clerk.", **fields):
    """Returns its address."""
    made = await person.ok("POST", "/api/experts", name=name, instructions=instructions, **fields)
    return f"/api/experts/{made['id']}"


def loading(name, **args):
    """A script in which the model loads a skill, then answers."""
    return rounds(Say(calls=[Call("load_skill", {"name": name, **args})]), "Done.")
