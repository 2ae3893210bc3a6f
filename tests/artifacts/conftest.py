import io
from pathlib import Path

import pytest
from PIL import Image

from stepwell.artifacts.drafting.citing import Citing
from stepwell.artifacts.drafting.draft import Draft
from stepwell.artifacts.formats import format_of
from stepwell.artifacts.making import make
from stepwell.artifacts.request import Request
from stepwell.knowledge.citations.meaning import Meaning


@pytest.fixture
def report():
    return Path(__file__).with_name("report.md").read_text(encoding="utf-8")


@pytest.fixture
def png():
    saved = io.BytesIO()
    Image.new("RGB", (400, 200), "teal").save(saved, "png")
    return saved.getvalue()


@pytest.fixture
def made(png):
    """Makes a file without a task, and returns it as a stream."""

    async def made(suffix, markdown="", *, template=None, files=None, sources=None, **fields):
        async def read(path):
            return (files or {"plot.png": png})[path]

        request = Request(path=f"report.{suffix}", markdown=markdown, **fields)
        format = format_of(request.path)
        document = await Draft(read, Citing(sources, Meaning()), format.max_cells).of(request)
        return io.BytesIO(make(document, format, template).content)

    return made
