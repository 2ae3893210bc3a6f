"""What `stepwell up` shows to the person who ran it."""

import os
import shlex
import shutil
import sys
import sysconfig
import threading
import webbrowser
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from rich.console import Console
from rich.text import Text


class Terminal:
    def __init__(self) -> None:
        # A wrapped link can't be clicked or copied.
        self._console = Console(soft_wrap=True, markup=False, highlight=False, emoji=False)

    @contextmanager
    def step(self, doing: str) -> Iterator[None]:
        if self._console.is_terminal:
            with self._console.status(doing):
                yield
        else:
            self._console.print(f"{doing}...")
            yield

    def warn(self, text: str) -> None:
        with suppress(OSError):
            self._console.print(text, style="yellow")

    def welcome(self, link: str, facts: Mapping[str, str]) -> None:
        self._console.print("\nStepwell is ready. Sign in as the admin:\n", style="bold")
        self._console.print(Text(f"  {link}\n", style="cyan"))
        for name, fact in facts.items():
            self._console.print(Text.assemble((f"  {name:<12}", "dim"), fact))
        if advice := path_advice():
            self._console.print(f"\nFor the `stepwell` command in another terminal:\n\n  {advice}")
        self._console.print("\nPress Ctrl-C to stop.")


def path_advice() -> str | None:
    """The shell line that puts this installation's command on the path, unless it is there."""
    ours = Path(sysconfig.get_path("scripts")) / "stepwell"
    found = shutil.which("stepwell")
    if not ours.exists() or (found and ours.samefile(found)):
        return None
    return f'export PATH={shlex.quote(str(ours.parent))}:"$PATH"'


def open_browser(link: str) -> None:
    # With no desktop, `webbrowser` would start a text browser on top of our own output.
    desktops = ("DISPLAY", "WAYLAND_DISPLAY", "WSL_DISTRO_NAME", "BROWSER")
    if sys.platform == "darwin" or any(os.environ.get(name) for name in desktops):
        threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()
