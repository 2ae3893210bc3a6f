"""A notebook's kernel: IPython, with cells coming in and outputs going out on one socket.

Outputs have the form that a notebook file gives them.
"""

import base64
import io
import json
import os
import signal
import socket
import sys
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

MAX_MESSAGE = 3_000_000
PIECE = 100_000

_channel = socket.socket(fileno=int(sys.argv.pop()))


def send(**message: Any) -> None:
    line = json.dumps(message, default=_plain, ensure_ascii=False).encode(errors="replace")
    if len(line) > MAX_MESSAGE:
        print("[An output of over 3 MB is left out.]", file=sys.stderr)
    else:
        _channel.sendall(b"\n%s\n" % line)


def _plain(value: object) -> str:
    return base64.b64encode(value).decode() if isinstance(value, bytes) else repr(value)


class Stream(io.TextIOWrapper):
    """Keeps printed text in order with images. What goes to the descriptor still arrives."""

    def write(self, text: str) -> int:
        name = "stdout" if self.fileno() == 1 else "stderr"
        for start in range(0, len(text), PIECE):
            send(output_type="stream", name=name, text=text[start : start + PIECE])
        return len(text)


class Displays(DisplayPublisher):
    def publish(self, data: Any, metadata: Any = None, *_: Any, **__: Any) -> None:
        send(output_type="display_data", data=data, metadata=metadata or {})

    def clear_output(self, wait: bool = False) -> None:
        send(output_type="clear")


class Results(DisplayHook):
    def write_output_prompt(self) -> None:
        pass

    def write_format_data(self, format_dict: Any, md_dict: Any = None) -> None:
        send(output_type="execute_result", data=format_dict, metadata=md_dict or {})


class Shell(InteractiveShell):
    def _showtraceback(self, etype: Any, evalue: Any, stb: Any) -> None:
        lines = [line[:5000] for line in stb[-50:]]
        send(output_type="error", ename=etype.__name__, evalue=str(evalue)[:5000], traceback=lines)

    def ask_exit(self) -> None:
        os._exit(0)

    def enable_gui(self, gui: Any = None) -> None:
        """`%matplotlib inline` asks for an event loop, and needs none."""


def main() -> None:
    os.environ["MPLBACKEND"] = "module://matplotlib_inline.backend_inline"
    config = Config({"HistoryManager": {"enabled": False}})
    shell = Shell.instance(config=config, display_pub_class=Displays, displayhook_class=Results)
    sys.path.append("")
    sys.stdout, sys.stderr = (Stream(io.FileIO(n, "w", closefd=False), "utf-8") for n in (1, 2))
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    for line in _channel.makefile("rb"):
        count, ok = shell.execution_count, False
        try:
            signal.signal(signal.SIGINT, signal.default_int_handler)
            result = shell.run_cell(json.loads(line), store_history=True)  # type: ignore[no-untyped-call]
            ok = result.success
            signal.signal(signal.SIGINT, signal.SIG_IGN)
        except KeyboardInterrupt:
            signal.signal(signal.SIGINT, signal.SIG_IGN)
        send(ok=ok, count=count)


if __name__ == "__main__":
    main()
