"""Jupyter notebooks: prose, code and printed output, without the encoded pictures."""

import json
from collections.abc import Iterator

from stepwell.knowledge.reading.decoding import decode
from stepwell.knowledge.reading.markdown import fenced
from stepwell.knowledge.reading.types import Block, Source


def read(source: Source) -> Iterator[Block]:
    notebook = json.loads(decode(source.data))
    language = notebook.get("metadata", {}).get("language_info", {}).get("name", "")
    for cell in notebook["cells"]:
        text = "".join(cell["source"])
        yield Block(text=text if cell["cell_type"] == "markdown" else fenced(text, language))
        for output in cell.get("outputs", ()):
            printed = output.get("text") or output.get("data", {}).get("text/plain", "")
            yield Block(text=fenced("".join(printed)))
