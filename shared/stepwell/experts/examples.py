"""The example experts that come with Stepwell: each folder under examples/experts."""

from functools import cache

from stepwell.assets import asset
from stepwell.errors import NotFound
from stepwell.experts.folder import MANIFEST, ExpertFolder
from stepwell.experts.packing.zips import read_folder


@cache
def examples() -> dict[str, ExpertFolder]:
    """By name. This blocks: use a thread."""
    manifests = sorted((asset("examples") / "experts").glob(f"*/{MANIFEST}"))
    folders = [ExpertFolder.read(read_folder(manifest.parent)) for manifest in manifests]
    return {folder.outline.name: folder for folder in folders}


def example(name: str) -> ExpertFolder:
    if name not in examples():
        raise NotFound(f"example. There are: {', '.join(examples())}")
    return examples()[name]
