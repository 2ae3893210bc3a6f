"""`stepwell up`."""

from pathlib import Path
from typing import Annotated

import typer

DATA_HELP = "The folder for all of this instance's data. Default: your user's data folder."


def up(
    data: Annotated[Path | None, typer.Option(metavar="DIR", help=DATA_HELP)] = None,
    port: Annotated[
        int, typer.Option(min=0, max=65535, help="The web app's port. 0 takes any free one.")
    ] = 8700,
    browser: Annotated[bool, typer.Option(help="Open the web app when it is ready.")] = True,
) -> None:
    """Run Stepwell on this machine, until Ctrl-C."""
    from stepwell.local.supervisor import run

    run(data, port, browser)
