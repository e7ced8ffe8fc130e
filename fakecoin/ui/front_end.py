"""Streamlit's front end as this app serves it: compressed, and with each page's own title."""

import asyncio
import gzip
import mimetypes
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from jinja2 import Environment, StrictUndefined
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from fakecoin.errors import InputError
from fakecoin.game.replay import LINK_PARAMETER, from_code
from fakecoin.game.round import opponent_title
from fakecoin.ui import patches
from fakecoin.ui.sitemap import PAGES, tab_title
from fakecoin.wording import counted

_WEB = Path(__file__).with_name("web")
_PICTURE = "preview.png"
_HEAD = Environment(autoescape=True, undefined=StrictUndefined).from_string(
    (_WEB / "head.html").read_text(encoding="utf-8")
)
_PAGE_NAMES = {page.address: name for name, page in PAGES.items()}
_EVERY_PAGES_ELEMENTS = ("Html", "BidiComponent", "PageLink")
# A file's name holds a hash of its content, so browsers may keep it.
_COMPRESSED = {
    "Content-Encoding": "gzip",
    "Vary": "Accept-Encoding",
    "Cache-Control": "public, immutable, max-age=31536000",
}


class FrontEnd:
    """Middleware. It answers only the addresses that it lists, and leaves the rest to Streamlit.

    Browsers take Brotli over HTTPS alone, which a laptop in a lecture hall lacks. Hence gzip.
    """

    def __init__(self, app: ASGIApp, base_path: str) -> None:
        self._app, self._base_path = app, base_path
        self._files = patches.front_end_files()
        self._compressed: dict[str, asyncio.Task[bytes]] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        response = None
        if scope.get("method") == "GET" and scope["path"].startswith(self._base_path):
            address = scope["path"].removeprefix(self._base_path)
            response = await self._response(address, Request(scope))
        await (response or self._app)(scope, receive, send)

    async def _response(self, address: str, request: Request) -> Response | None:
        if address in _PAGE_NAMES:
            page = self._page(_PAGE_NAMES[address], request)
            return HTMLResponse(page, headers={"Cache-Control": "no-cache"})
        if address == _PICTURE:
            return FileResponse(_WEB / _PICTURE)
        if address in self._files and "gzip" in request.headers.get("Accept-Encoding", ""):
            media_type, _ = mimetypes.guess_type(address)
            return Response(await self._gzipped(address), 200, _COMPRESSED, media_type)
        return None

    async def _gzipped(self, address: str) -> bytes:
        """A class that arrives together waits for one compression, which outlasts any request."""
        if address not in self._compressed:
            work = asyncio.to_thread(lambda: gzip.compress(self._files[address].read_bytes()))
            self._compressed[address] = asyncio.create_task(work)
        return await asyncio.shield(self._compressed[address])

    def _page(self, name: str, request: Request) -> str:
        head = _HEAD.render(
            title=tab_title(name),
            question=PAGES[name].question,
            summary=_summary(name, request.query_params),
            picture=request.url.replace(path=self._base_path + _PICTURE, query=""),
            elements=[self._script(element) for element in _EVERY_PAGES_ELEMENTS],
            plotly=PAGES[name].opens_on_a_chart and self._script("PlotlyChart"),
        )
        return patches.front_end_page(head)

    def _script(self, element: str) -> str:
        return next(f"./{one}" for one in self._files if one.startswith(f"static/js/{element}."))


def _summary(name: str, query: Mapping[str, str]) -> str:
    """From the address alone: a preview never tells whether a room exists."""
    if name == "Classroom" and "room" in query:
        return "Join the class on your phone. All you need is a nickname."
    if name == "Play" and LINK_PARAMETER in query:
        with suppress(InputError):
            game = from_code(query[LINK_PARAMETER])
            opponent = opponent_title(game.opponent).lower()
            if not game.flips:
                return f"Make up coin flips, and try to fool the {opponent}."
            flips = counted(len(game.flips), "flip")
            return f"See how {flips} did against the {opponent}, and try to do better."
    return PAGES[name].summary
