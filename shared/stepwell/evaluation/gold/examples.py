"""The gold sets that come with the example experts."""

import asyncio
from contextlib import suppress
from pathlib import Path

from stepwell.errors import Conflict
from stepwell.evaluation.gold.files import read_gold_file
from stepwell.evaluation.gold.sets import GoldSets
from stepwell.tasks.spec import DEFAULT_EXPERT


async def install_examples(sets: GoldSets, folder: Path) -> None:
    """A set that is there already stays as it is."""
    for path in await asyncio.to_thread(lambda: sorted(folder.glob("*.yaml"))):
        cases, expert = await asyncio.to_thread(read_gold_file, path)
        with suppress(Conflict):
            await sets.create(path.stem, expert or DEFAULT_EXPERT, cases)
