"""Runs Wake's language server on standard input and output, and keeps it off the network.

`wake lsp` does the same on a TCP port of every interface.
"""

import asyncio
import os
import re
import sys

from wake.config import WakeConfig
from wake.lsp.rpc_protocol import RpcProtocol
from wake.lsp.server import LspServer


def refuse_network(event: str, _arguments: tuple[object, ...]) -> None:
    if event in ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname"):
        raise PermissionError("the benchmark runs offline")


def tidy_responses() -> None:
    """Drops the `"error": null` that Wake puts beside a result, which JSON-RPC forbids."""
    send = RpcProtocol._send
    RpcProtocol._send = lambda self, message: send(self, re.sub(r',"error":null}$', "}", message))


async def serve() -> None:
    protocol_output = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    loop = asyncio.get_running_loop()
    reader = asyncio.StreamReader()
    await loop.connect_read_pipe(lambda: asyncio.StreamReaderProtocol(reader), os.fdopen(os.dup(sys.stdin.fileno()), "rb"))
    transport, flow = await loop.connect_write_pipe(asyncio.streams.FlowControlMixin, protocol_output)
    server = LspServer(WakeConfig(), reader, asyncio.StreamWriter(transport, flow, reader, loop))
    try:
        await server.run()
    finally:
        await server.close()


sys.addaudithook(refuse_network)
tidy_responses()
asyncio.run(serve())
