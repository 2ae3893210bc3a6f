"""Reading a file: whole, or split into parts that are read apart and joined."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import PurePosixPath

from stepwell.errors import StepwellError
from stepwell.knowledge.reading import formats, limits
from stepwell.knowledge.reading.formats import Format
from stepwell.knowledge.reading.markdown import render, title_of, unwrapped
from stepwell.knowledge.reading.types import (
    Block,
    Ocr,
    Part,
    PartReading,
    Reading,
    Scan,
    Source,
    Unreadable,
)


async def read(data: bytes, name: str, ocr: Ocr | None = None) -> Reading:
    """Read a whole file. Raises `Unreadable` or `TooLarge`; errors of `ocr` pass through."""
    parts = [await read_part(data, name, part, ocr) for part in await split(data, name)]
    return await join(parts, name)


async def split(data: bytes, name: str) -> list[Part]:
    """The parts of a file, in order: page ranges of a PDF, TIFF or deck, or else just one."""
    return await asyncio.to_thread(_split, data, name)


async def read_part(data: bytes, name: str, part: Part, ocr: Ocr | None = None) -> PartReading:
    """Read one part. `data` is the whole file."""
    format, found = await asyncio.to_thread(_parse, Source(data, name, part))
    blocks: list[Block] = []
    used_ocr = False
    for item in found:
        if isinstance(item, Block):
            blocks.append(item)
        elif ocr is not None:
            blocks.append(Block(text=unwrapped((await ocr(item.image)).strip()), page=item.page))
            used_ocr = True
        elif not item.beside_text:
            raise Unreadable(
                "The file is a scan or a picture, and no model is set to read those. "
                "Ask an admin to set one, or add a copy that has text."
            )
    return PartReading(format=format.name, blocks=blocks, used_ocr=used_ocr)


async def join(parts: Sequence[PartReading], name: str) -> Reading:
    """Put all of a file's parts together, given in the order of `split`."""
    return await asyncio.to_thread(_join, parts, name)


def _split(data: bytes, name: str) -> list[Part]:
    format = formats.recognise(data, name)
    with blaming_the_file(format):
        count = format.count_pages(data)
    if count is None:
        return [Part()]
    limits.check_pages(count)
    step = limits.PAGES_PER_PART
    firsts = range(1, count + 1, step)
    return [Part(first=first, last=min(first + step - 1, count)) for first in firsts] or [Part()]


def _parse(source: Source) -> tuple[Format, list[Block | Scan]]:
    format = formats.recognise(source.data, source.name)
    with blaming_the_file(format):
        return format, list(format.read(source))


def _join(parts: Sequence[PartReading], name: str) -> Reading:
    format = formats.named(parts[0].format)
    used_ocr = any(part.used_ocr for part in parts)
    blocks = format.assemble([block for part in parts for block in part.blocks])
    markdown, pages = render(blocks)
    if not markdown.strip():
        raise Unreadable(
            "No text was found in the picture or scan. If it has some, add a sharper copy."
            if used_ocr
            else "The file holds no text. Check that it is the one you meant to add."
        )
    return Reading(
        markdown=markdown,
        parser=f"{format.name}+ocr" if used_ocr else format.name,
        title=title_of(blocks, markdown) or PurePosixPath(name).stem,
        pages=pages,
    )


@contextmanager
def blaming_the_file(format: Format) -> Iterator[None]:
    """Parsers meet damage with errors of every kind, and to a user they all mean the same."""
    try:
        yield
    except (StepwellError, ImportError, MemoryError):
        raise
    except Exception as error:
        raise Unreadable(
            f"The {format.label} is damaged or cut short. "
            "Open it in the program that made it, save a new copy and add that."
        ) from error
