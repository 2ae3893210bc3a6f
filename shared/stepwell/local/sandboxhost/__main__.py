"""`python -m stepwell.local.sandboxhost LISTENER DATA_FOLDER`, with its key on standard input."""

import asyncio
import socket
import sys
from functools import partial
from pathlib import Path

from stepwell.local.sandboxhost.engines import choose_engine
from stepwell.local.sandboxhost.host import Host
from stepwell.workspace.sandbox.limits import Limits


def main() -> None:
    listener, data = socket.socket(fileno=int(sys.argv[1])), Path(sys.argv[2])
    host = Host(sys.stdin.read(), partial(choose_engine, Limits(), private=[data]))
    asyncio.run(host.serve(listener))


if __name__ == "__main__":
    main()
