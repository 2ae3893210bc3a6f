"""Folders that travel between this machine and an instance, as zips."""

from pathlib import Path
from typing import Annotated, Any

import typer

from stepwell.cli.client import Client
from stepwell.errors import Conflict, Invalid, TooLarge

Replace = Annotated[bool, typer.Option("--replace", help="Replace yours of the same name.")]
Target = Annotated[Path, typer.Argument(help="A new folder, or a file that ends in .zip.")]


def send(client: Client, address: str, source: Path, *, replace: bool) -> Any:
    """Uploads a file as it is, or a folder as a zip."""
    from stepwell.api.limits import MAX_BODY_BYTES
    from stepwell.experts.packing.zips import MAX_ZIP_BYTES, read_folder, zipped

    try:
        packed = zipped(read_folder(source)) if source.is_dir() else None
        if (len(packed) if packed else source.stat().st_size) > MAX_BODY_BYTES:
            raise TooLarge(f"{source} is past the limit of {MAX_ZIP_BYTES // 10**6} MB, zipped.")
        content = packed or source.read_bytes()
    except OSError as error:
        raise Invalid(f"{error.filename} can't be read: {error.strerror}.") from None
    return client.call("POST", address, files={"file": content}, params={"replace": replace})


def fetch(client: Client, address: str, target: Path) -> None:
    """Saves a zip of one folder, or that folder's files. It overwrites nothing."""
    from stepwell.experts.packing.zips import unzip

    if target.is_file() or (target.is_dir() and any(target.iterdir())):
        raise Conflict(f"{target} already exists. Choose another place.")
    content = client.request("GET", address).content
    if target.suffix.lower() == ".zip":
        files = {target: content}
    else:
        files = {target / path.partition("/")[2]: data for path, data in unzip(content).items()}
    try:
        for path, data in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("xb") as file:
                file.write(data)
    except OSError as error:
        raise Invalid(f"{error.filename} can't be written: {error.strerror}.") from None
