"""HTTP for the seats: who is let in, and what each address gives.

A link has its secret after the `#`, which a browser sends nowhere. So the page itself holds nothing
of the game, and its script gives the secret in a header of each request.
"""

import asyncio
import base64
import hashlib
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from functools import cache
from pathlib import Path

from limits import RateLimitItemPerSecond, storage, strategies
from pydantic import BaseModel, ValidationError
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from airsim.base import files, language
from airsim.base.language import tr
from airsim.features.umpire import pages
from airsim.features.umpire.ordersheet import ByFlight
from airsim.features.umpire.seats.access import SeatKeys
from airsim.features.umpire.seats.live import Answer, LiveGame, RefusedError
from airsim.present import scripts

MOST_BYTES = 200_000
RATE = RateLimitItemPerSecond(150, 10)  # for each seat, and for each address that has none
_MOST_WAITING = 16  # of one seat's tabs
_SECONDS_TO_WAIT = 25  # Proxies give up on an answer after 30 s or more.
_SECONDS_FOR_A_BODY = 20
_SECONDS_BETWEEN_LOOKS = 0.03
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'none'; sandbox",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
}
Handler = Callable[[Request, str], Awaitable[Response]]


class _Orders(BaseModel, strict=True):
    round: str
    orders: ByFlight
    replaces: str | None = None


class _TurnedAwayError(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


class SeatServer:
    def __init__(self, game: LiveGame, keys: SeatKeys, folder: Path, hosts: Sequence[str]) -> None:
        self._game, self._keys, self._folder = game, keys, folder
        self._limiter = strategies.MovingWindowRateLimiter(storage.MemoryStorage())
        self._waiting = Counter[str]()
        self.is_stopping = False
        self.application = Starlette(
            routes=[
                Route("/", self._endpoint(None)),
                Route("/state", self._endpoint(self._state)),
                Route("/replay/{name}", self._endpoint(self._replay)),
                Route("/check", self._endpoint(self._check), methods=["POST"]),
                Route("/send", self._endpoint(self._send), methods=["POST"]),
                Route("/concede", self._endpoint(self._concede), methods=["POST"]),
            ],
            middleware=[
                Middleware(TrustedHostMiddleware, allowed_hosts=hosts, www_redirect=False),
                Middleware(GZipMiddleware, compresslevel=3),
            ],
        )
        self.application.router.redirect_slashes = False

    def _endpoint(self, handler: Handler | None) -> Callable[[Request], Awaitable[Response]]:
        async def endpoint(request: Request) -> Response:
            wish = request.query_params.get("lang")
            with (
                language.speaking(wish if wish in language.LANGUAGES else "en"),
                files.confined_to(self._folder),
            ):
                response = await self._answer(request, handler)
            for header, value in _HEADERS.items():
                response.headers.setdefault(header, value)
            return response

        return endpoint

    async def _answer(self, request: Request, handler: Handler | None) -> Response:
        try:
            # The page has no limit: behind a proxy, a stranger could use up the players' share.
            if handler is None:
                page, policy = _shell(language.current())
                return HTMLResponse(page, headers={"Content-Security-Policy": policy})
            side = self._side_of(request)
            who = ("address", request.client.host if request.client else "")
            if not self._limiter.hit(RATE, *(who if side is None else ("seat", side))):
                raise _too_many()
            if side is None:
                raise _no_seat()
            return await handler(request, side)
        except _TurnedAwayError as error:
            return JSONResponse({"error": str(error)}, error.status)
        except RefusedError as error:
            return JSONResponse({"error": str(error)}, 409)
        except Exception as error:
            self._game.report(error)
            message = tr("The game cannot do this now. The organiser has been told why.")
            return JSONResponse({"error": message}, 500)

    def _side_of(self, request: Request) -> str | None:
        side = self._keys.side_of(request.headers.get("authorization", "").removeprefix("Bearer "))
        return side if side in self._game.sides else None

    async def _state(self, request: Request, side: str) -> Response:
        """With the mark of what the page has, it answers once that is out of date."""
        shown = await run_in_threadpool(self._game.shown, side)
        if self._waiting[side] >= _MOST_WAITING:
            raise _too_many()
        self._waiting[side] += 1
        try:
            until = time.monotonic() + _SECONDS_TO_WAIT
            while shown["mark"] == request.query_params.get("has"):
                if self.is_stopping or time.monotonic() > until or await request.is_disconnected():
                    return Response(status_code=204)
                await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
                shown = self._game.last_shown(side) or shown
        finally:
            self._waiting[side] -= 1
        if self._side_of(request) != side:  # Its link was replaced while it waited.
            raise _no_seat()
        return JSONResponse(_without_known_picture(shown, request.query_params.get("picture")))

    async def _replay(self, request: Request, side: str) -> Response:
        page = await run_in_threadpool(self._game.replay, side, request.path_params["name"])
        if page is None:
            raise _TurnedAwayError(404, tr("There is no such replay."))
        return JSONResponse({"page": page})

    async def _check(self, request: Request, side: str) -> Response:
        sent = await _orders_in(request)
        return JSONResponse(
            await run_in_threadpool(self._game.check, side, sent.round, sent.orders)
        )

    async def _send(self, request: Request, side: str) -> Response:
        sent = await _orders_in(request)
        await run_in_threadpool(self._game.send, side, sent.round, sent.orders, sent.replaces)
        return JSONResponse({})

    async def _concede(self, request: Request, side: str) -> Response:
        await run_in_threadpool(self._game.concede, side, (await _orders_in(request)).round)
        return JSONResponse({})


def _too_many() -> _TurnedAwayError:
    return _TurnedAwayError(429, tr("There are too many requests. Wait a few seconds."))


def _no_seat() -> _TurnedAwayError:
    return _TurnedAwayError(403, tr("This link opens no seat. Ask the organiser for a new one."))


def _without_known_picture(shown: Answer, known: str | None) -> Answer:
    """The board's photo is larger than all the rest, and a page needs it only once."""
    sheet = shown["sheet"]
    if sheet is None or known is None or known != sheet["pictureMark"]:
        return shown
    return shown | {"sheet": sheet | {"board": sheet["board"] | {"picture": None}}}


async def _orders_in(request: Request) -> _Orders:
    body = bytearray()
    try:
        async with asyncio.timeout(_SECONDS_FOR_A_BODY):
            async for piece in request.stream():
                body += piece
                if len(body) > MOST_BYTES:
                    message = tr("this is over the limit of {most:,} bytes", most=MOST_BYTES)
                    raise _TurnedAwayError(413, message)
        return _Orders.model_validate_json(body)
    except (ValidationError, ClientDisconnect, TimeoutError):
        raise _TurnedAwayError(400, tr("The seat cannot read this request.")) from None


@cache
def _shell(_language: str) -> tuple[str, str]:
    """The page, and a policy that lets only its own script and the replay's run."""
    texts = [f"\n{scripts.joined(scripts.WEB / name)}\n" for name in ("briefing.js", "player.js")]
    hashes = [base64.b64encode(hashlib.sha256(text.encode()).digest()).decode() for text in texts]
    allowed = " ".join(f"'sha256-{one}'" for one in hashes)
    return pages.seat_page(), (
        f"default-src 'none'; connect-src 'self'; img-src data:; style-src 'unsafe-inline'; "
        f"script-src {allowed}; form-action 'none'; base-uri 'none'; frame-ancestors 'none'"
    )
