"""Chooses what makes the sandboxes, by trying each engine that is installed."""

import os
import shutil
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from stepwell.errors import Unavailable
from stepwell.local.sandboxhost.box import Box, Engine
from stepwell.local.sandboxhost.bubblewrap import Bubblewrap
from stepwell.local.sandboxhost.container import IMAGE, RECIPE, Container
from stepwell.workspace.sandbox.limits import Limits

OFF = "Code can't run, because there is no sandbox."


async def choose_engine(limits: Limits, private: Sequence[Path]) -> Engine:
    """`private` are folders that must stay out of sight, wherever they are."""
    if os.environ.get("STEPWELL_SANDBOX") == "off":
        raise Unavailable(f"{OFF} Start Stepwell without STEPWELL_SANDBOX=off to have one.")
    faults = []
    for engine in _installed(limits, private):
        try:
            await (await Box.start(engine)).close()
        except Unavailable as error:
            faults.append(str(error))
        else:
            return engine
    raise Unavailable(" ".join([OFF, *dict.fromkeys(faults), _advice()]))


def _installed(limits: Limits, private: Sequence[Path]) -> Iterator[Engine]:
    if program := shutil.which("bwrap"):
        if os.getuid() == 0:
            yield Bubblewrap(program, limits, private, as_stranger=True)
        yield Bubblewrap(program, limits, private, as_stranger=False)
    for name in ("docker", "podman"):
        if program := shutil.which(name):
            yield Container(name, program, limits)


def _advice() -> str:
    container = f"start Docker or Podman and run `docker build -t {IMAGE} {RECIPE}`"
    if sys.platform != "linux":
        return f"To have one, {container}."
    return (
        "To have one, install bubblewrap 0.7 or newer (`sudo apt-get install bubblewrap`) and "
        f"let it use user namespaces, or {container}."
    )
