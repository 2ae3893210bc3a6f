"""How client commands find the instance that runs on this machine."""

import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from platformdirs import user_data_path, user_state_path

from stepwell.local.folder import DataFolder, write_private


def default_folder() -> Path:
    return user_data_path("stepwell") / "data"


def find() -> tuple[str, str] | None:
    """The URL and admin key of the running instance that started last, if there is one."""
    running: list[tuple[float, str, str]] = []
    for root in (default_folder(), *_register().glob("*")):
        folder = DataFolder(root)
        # A killed instance leaves its file behind, and anything may have taken its port since.
        if folder.in_use():
            with suppress(FileNotFoundError):
                url = json.loads(folder.instance_file.read_text())["url"]
                running.append((folder.instance_file.stat().st_mtime, url, folder.admin_key()))
    return max(running)[1:] if running else None


@contextmanager
def announced(folder: DataFolder, url: str) -> Iterator[None]:
    link = _register() / hashlib.sha256(os.fsencode(folder.root)).hexdigest()[:16]
    # With no writable home the instance still serves, to clients that are given its URL.
    with suppress(OSError):
        link.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        link.symlink_to(folder.root)
    write_private(folder.instance_file, json.dumps({"url": url}) + "\n")
    try:
        yield
    finally:
        for path in (folder.instance_file, link):
            with suppress(OSError):
                path.unlink()


def _register() -> Path:
    """Holds a link to the data folder of each instance of this user."""
    return user_state_path("stepwell") / "instances"
