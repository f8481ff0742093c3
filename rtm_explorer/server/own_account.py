"""Recognising the account that started the app, with no step for its owner to take."""

from starlette.concurrency import run_in_threadpool
from starlette.requests import HTTPConnection

from rtm_explorer.server import peers
from rtm_explorer.server.network import is_loopback


class OwnAccount:
    def __init__(self) -> None:
        self._recognised: dict[int, object] = {}

    async def made(self, request: HTTPConnection) -> bool:
        client, server = request.scope["client"], request.scope["server"]
        # The server gives all requests of one connection the same object. An equal one would not
        # do: another account may use a port once the owner's browser has let go of it.
        if self._recognised.get(client[1]) is client:
            return True
        if is_loopback(client[0]) and await run_in_threadpool(peers.is_own, client, server):
            self._recognised[client[1]] = client
            return True
        return False
