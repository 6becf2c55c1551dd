"""HTTP: who is let in, and what each address gives."""

import inspect
import io
import json
import secrets
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from urllib.parse import quote

from pydantic import NonNegativeInt, TypeAdapter, ValidationError, validate_call
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.types import Receive, Scope, Send

from airsim.base import files, language, maxima
from airsim.base.errors import InputError
from airsim.base.language import tr
from airsim.base.spelling import RUSSIAN_TERRAIN
from airsim.present import forms, pages, palette, scripts, words
from airsim.scenario.houserules import built_in_kinds
from airsim.scenario.sources import shipped_folder
from airsim.webapp import games, uploads
from airsim.webapp.actions import Actions
from airsim.webapp.drafts import StaleError, remembered_language
from airsim.webapp.folder import Folder, bad_request, too_large
from airsim.webapp.problems import worded
from airsim.webapp.studies import job_entries
from airsim.webapp.workers import presentable, problems_of

WEB = Path(__file__).parent / "web"
_NAMES_AND_SIZES = TypeAdapter(list[tuple[str, NonNegativeInt]])
_SHOWN = {".html": "text/html", **uploads.PICTURES}
# Firefox and WebKit hold a download that a frame begins to the policy for frames.
_OWN_PAGE = (
    "default-src 'none'; connect-src 'self'; frame-src 'self' blob:; img-src 'self' data:; "
    "style-src 'unsafe-inline'; script-src 'nonce-{nonce}'; form-action 'none'; "
    "base-uri 'none'; frame-ancestors 'none'"
)
# Anybody may have written a page that lies in the folder, so it gets an origin of its own.
_STORED_PAGE = (
    "sandbox allow-scripts allow-downloads; default-src 'none'; img-src data:; "
    "style-src 'unsafe-inline'; script-src 'unsafe-inline'; frame-ancestors 'self'"
)
# Keys that are pressed in a frame do not reach the dialog round it.
_FORWARD_ESCAPE_KEY = b"""<script>
addEventListener("keydown", ({ key }) => key === "Escape" && parent.postMessage("Escape", "*"));
</script>"""
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": _STORED_PAGE,
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


@dataclass
class Server:
    """An ASGI application. The token opens each path, or is in the query of the first page."""

    folder: Folder
    actions: Actions
    port: int
    token: str
    lang: str | None  # if the app was started in one

    def __post_init__(self) -> None:
        methods = inspect.getmembers(self.actions, inspect.ismethod)
        self._calls = {name: validate_call(one) for name, one in methods if name[0] != "_"}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        _, token, kind, name = [*scope["path"].split("/", 3), "", "", ""][:4]
        if self._lets_in(request, token or request.query_params.get("token", "")):
            with files.confined_to(self.folder.path, shipped_folder()):
                response = await self._answer(request, kind, name)
        else:
            response = PlainTextResponse(_refusal(), 403)
        for header, value in _HEADERS.items():
            response.headers.setdefault(header, value)
        await response(scope, receive, send)

    def _lets_in(self, request: Request, token: str) -> bool:
        hosts = [f"{name}:{self.port}" for name in ("127.0.0.1", "localhost")]
        host, origin = request.headers.get("host"), request.headers.get("origin")
        return (
            host in hosts
            and origin in (None, f"http://{host}")
            and secrets.compare_digest(token.encode("utf-8", "replace"), self.token.encode())
        )

    async def _answer(self, request: Request, kind: str, name: str) -> Response:
        with language.speaking(self._language(request)):
            try:
                return await run_in_threadpool(await self._handler(request, kind, name))
            except StaleError:
                return _json({"stale": True, "errors": []}, 409)
            except (ValidationError, json.JSONDecodeError, RecursionError, ClientDisconnect):
                return self._errors(bad_request(), 400)
            except Exception as error:
                known = presentable(error)
                return self._errors(known, 400 if isinstance(known, InputError) else 500)

    async def _handler(self, request: Request, kind: str, name: str) -> Callable[[], Response]:
        match request.method, kind:
            case "GET", "":
                return self._page
            case "GET", "file":
                return partial(self._file, name)
            case "GET", "zip":
                return partial(self._zip, name)
            case "POST", "upload":
                sent, parent = await _uploads(request), request.query_params.get("into", "")
                return lambda: _json({"files": uploads.take(self.folder, sent, parent)})
            case "POST", "do" if name in self._calls:
                body = await _body(request, name, 2 * maxima.FILE_BYTES)
                if not isinstance(arguments := json.loads(body.decode("utf-8", "replace")), dict):
                    raise bad_request()
                return lambda: _json(self._calls[name](**arguments))
        return partial(self._errors, InputError(tr("the app has no such address")), 404)

    def _language(self, request: Request) -> str:
        try:
            remembered = remembered_language(self.folder)
        except InputError:
            remembered = None
        browser = request.headers.get("accept-language", "")[:2].lower()
        wishes = request.query_params.get("lang"), self.lang, remembered, browser
        return next((wish for wish in wishes if wish in language.LANGUAGES), "en")

    def _errors(self, error: Exception, status: int) -> Response:
        return _json({"errors": [worded(one, self.folder) for one in problems_of(error)]}, status)

    def _page(self) -> Response:
        script, nonce = scripts.joined(WEB / "app.js"), secrets.token_urlsafe()
        data = {
            "token": self.token,
            "words": scripts.translations(script),
            "form": forms.scenario_form(),
            "campaignForm": forms.campaign_form(),
            "jobs": job_entries(),
            "orderForms": forms.order_forms(),
            "weatherKinds": [(kind, words.modifier(kind)) for kind in built_in_kinds()],
            "terrainKinds": [
                (kind, words.terrain(kind), palette.terrain_colour(kind))
                for kind in RUSSIAN_TERRAIN
            ],
        }
        page = pages.page("app.html", WEB, title="airsim", data=data, script=script, nonce=nonce)
        return HTMLResponse(page, 200, {"Content-Security-Policy": _OWN_PAGE.format(nonce=nonce)})

    def _file(self, name: str) -> Response:
        path = self.folder.inside(name)
        if path.suffix.lower() not in _SHOWN or not path.is_file():
            return self._errors(InputError(tr("the app has no such address")), 404)
        content = path.read_bytes() + (
            _FORWARD_ESCAPE_KEY if path.suffix.lower() == ".html" else b""
        )
        return Response(content, media_type=_SHOWN[path.suffix.lower()])

    def _zip(self, name: str) -> Response:
        games.draw_map_in(self.folder.inside(name))
        saved_as = quote(files.slug(name.replace("/handouts", "")))
        headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{saved_as}.zip"}
        return Response(self.folder.zipped(name), 200, headers, "application/zip")


def _json(value: object, status: int = 200) -> Response:
    """A JSON response. It is ASCII, since the name of a file may not be valid Unicode."""
    return Response(json.dumps(value, allow_nan=False), status, media_type="application/json")


def _refusal() -> str:
    lines = []
    for code in language.LANGUAGES:
        with language.speaking(code):
            lines.append(tr("Open the address that airsim showed when it was last started."))
    return "\n".join(lines)


async def _uploads(request: Request) -> list[uploads.Upload]:
    """The body holds the files end to end, and the query has the name and size of each."""
    listed = _NAMES_AND_SIZES.validate_json(request.query_params.get("files", ""))
    for name, size in listed:
        uploads.check(name, size)
    names = ", ".join(name for name, _ in listed)
    body = await _body(request, names, uploads.MOST_BYTES_AT_ONCE)
    if len(body) != sum(size for _, size in listed):
        raise bad_request()
    stream = io.BytesIO(body)
    return [uploads.Upload(name, stream.read(size)) for name, size in listed]


async def _body(request: Request, name: str, most: int) -> bytes:
    data = bytearray()
    async for piece in request.stream():
        data += piece
        if len(data) > most:
            raise too_large(name, most)
    return bytes(data)
