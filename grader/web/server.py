"""The practice page under waitress."""

import errno
import logging
from typing import Any

from waitress.server import create_server

from ..text import Refusal, msg
from .app import MOST_REQUEST_BYTES, create_app
from .catalogue import Catalogue


def listen(catalogue: Catalogue, host: str, port: int, prefix: str, lang: str) -> tuple[Any, str]:
    """The server, ready to run, and its address."""
    prefix = f"/{prefix.strip('/')}".rstrip("/")
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # A short queue is normal in a full lab.
    try:
        server: Any = create_server(
            create_app(catalogue, lang),
            host=host,
            port=port,
            url_prefix=prefix,
            max_request_body_size=MOST_REQUEST_BYTES,
            connection_limit=900,
            asyncore_use_poll=True,
            threads=2,  # Marking holds the interpreter's lock, so more would only compete.
        )
    except (OSError, ValueError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise Refusal(msg("Port {port} is taken. Choose another with --port.", port=port)) from None
        raise Refusal(
            msg("Cannot listen on {address}: {reason}", address=f"{host}:{port}", reason=str(error))
        ) from None
    name = f"[{host}]" if ":" in host else host
    return server, f"http://{name}:{getattr(server, 'effective_port', port)}{prefix}/"
