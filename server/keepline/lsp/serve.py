"""`keepline lsp`: serves stdio until the client leaves."""

import logging
import os
import signal
import sys
import time
from concurrent.futures import wait
from typing import NoReturn

from keepline import diagnostics
from keepline.lsp import actions, anchors, commands, session
from keepline.lsp.dispatch import dispatch
from keepline.lsp.framing import BrokenFraming, Writer, messages
from keepline.lsp.server import KeeplineServer

_FAREWELL_SECONDS = 1.5


def serve() -> NoReturn:
    # Anything that a library prints must stay out of the stream.
    stream = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    logging.getLogger("pygls").setLevel(logging.CRITICAL)  # its messages quote what the client sent
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    server = KeeplineServer(Writer(stream))
    for feature in (session, commands, actions, anchors):
        feature.register(server)
    code = _read_until_the_end(server)
    deadline = time.monotonic() + _FAREWELL_SECONDS
    wait(server.in_flight.copy(), timeout=_FAREWELL_SECONDS)
    server.runtime.close(max(deadline - time.monotonic(), 0))
    # A call that is still waiting for a lock was never acknowledged, and must not keep the process alive.
    os._exit(code)


def _read_until_the_end(server: KeeplineServer) -> int:
    try:
        for message in messages(sys.stdin.buffer):
            try:
                dispatch(server, message)
            except Exception as error:
                diagnostics.log_failure("reading a message", error)
    except BrokenFraming as error:
        print(f"keepline: stopping, because {error}", file=sys.stderr, flush=True)
        return 1
    except SystemExit as leaving:
        return int(leaving.code or 0)
    except KeyboardInterrupt:
        pass
    return 0
