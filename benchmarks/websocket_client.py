"""A visitor without a browser: speaks Streamlit's websocket protocol, and drives a pad.

It asks of the server what a browser would: every widget's state goes with each rerun, timed
fragments are rerun on time, and large messages that it already holds are not sent again.
It shows the page its store, and writes there what the page orders.

    async with visit(app.url, "classroom", store={"student": "a token"}, room=code) as visitor:
        reply = await visitor.ask_pad(flips="HTTH")
"""

import asyncio
import json
import time
import uuid
import zlib
from contextlib import asynccontextmanager, suppress
from urllib.parse import urlencode

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

from fakecoin.ui.game.socket import ADDRESS

PATIENCE_SECONDS = 30
# As in link.js.
FIRST_RETRY_SECONDS, LAST_RETRY_SECONDS = 1.5, 6
PAD_ATTEMPTS = 30


def open_socket(url):
    options = {"max_size": None, "compression": None, "ping_interval": None, "proxy": None}
    return connect(url.replace("http", "ws", 1), open_timeout=PATIENCE_SECONDS, **options)


@asynccontextmanager
async def game_socket(url):
    """Yields a function like `Visitor.ask_pad`, which asks over the game's own socket."""

    async def ask(**request):
        await socket.send(json.dumps(request | {"id": uuid.uuid4().hex}))
        return json.loads(zlib.decompress(await socket.recv()))

    async with open_socket(f"{url}/{ADDRESS}") as socket:
        yield ask


@asynccontextmanager
async def visit(url, page="", *, store=(), resuming=None, **query):
    """Open a page of the app at `url`; the game is page "".

    `resuming` is an earlier visitor whose tab stayed open, and now reconnects to a new session.
    """
    async with open_socket(f"{url}/_stcore/stream") as socket:
        visitor = Visitor(socket, url, page, urlencode(query), store, resuming)
        try:
            await visitor.redraw()
            yield visitor
        finally:
            visitor.leave()


class Visitor:
    """Widgets are named by the start of their `key`. Methods wait until the page has drawn them."""

    def __init__(self, socket, url, page, query, store, resuming):
        self.store = dict(store)
        self._shown = set()
        self._done = None
        self._socket = socket
        self._client = {"page_name": page, "query_string": query}
        self._client["context_info"] = {"url": f"{url}/{page}"}
        self._widgets = {}  # key: (the widget, the id of its fragment)
        self._alert = ""
        self._patience = FIRST_RETRY_SECONDS
        self._full_runs = 0
        self._states = dict(resuming._states) if resuming else {}
        self._cached = {}
        self._timers = {}
        self._changed = asyncio.Event()
        self._listening = asyncio.create_task(self._listen())

    async def data(self, key):
        """What Python last sent to a component."""
        widget, _ = await self._widget(key)
        return json.loads(widget.json)

    async def set_state(self, key, **state):
        """Do a component's `setStateValue`."""
        widget, fragment = await self._widget(key)
        self._states[widget.id] = WidgetState(id=widget.id, json_value=json.dumps(state))
        await self.rerun(fragment)

    async def fill(self, key, text):
        """Type into a form's text input."""
        widget, _ = await self._widget(key)
        self._states[widget.id] = WidgetState(id=widget.id, string_value=text)

    async def click(self, key):
        widget, fragment = await self._widget(key)
        await self.rerun(fragment, WidgetState(id=widget.id, trigger_value=True))

    async def ask_pad(self, **request):
        """Send a request down the pad's wire, and return Python's reply.

        Streamlit may drop a reply when another rerun follows at once, so, like the pad, ask again.
        """
        sent_at = {}

        def reply():
            wire = self._find("wire-")
            latest = wire and json.loads(wire[0].json)[-1]
            return latest if latest and latest.get("id") in sent_at else None

        for _ in range(PAD_ATTEMPTS):
            request["id"] = uuid.uuid4().hex
            sent_at[request["id"]] = time.monotonic()
            await self.set_state("wire-", request=request)
            with suppress(TimeoutError):
                found = await asyncio.wait_for(self._until(reply), self._patience)
                waited = time.monotonic() - sent_at[found["id"]]
                self._patience = min(max(2 * waited, FIRST_RETRY_SECONDS), LAST_RETRY_SECONDS)
                return found
            self._patience = min(2 * self._patience, LAST_RETRY_SECONDS)
        raise TimeoutError("The pad got no reply.")

    async def first_of(self, *keys):
        """Whichever of these widgets the page draws."""
        return await self._until(lambda: next(filter(self._find, keys), None))

    async def choose(self, key, index):
        """Pick one of a radio's options, and give its label."""
        widget, fragment = await self._widget(key)
        await self.fill(key, widget.options[index])
        self._alert = ""
        await self.rerun(fragment)
        return widget.options[index]

    async def alert(self, containing=""):
        """The Markdown of the latest error, warning or notice."""
        return await self._until(lambda: containing in self._alert and self._alert)

    async def redraw(self):
        """Rerun the whole page, and wait until it is drawn."""
        before = self._full_runs
        await self.rerun()
        await self._until(lambda: self._full_runs > before)

    async def rerun(self, fragment="", *triggers, timed=False):
        rerun = self._client | {
            "widget_states": {"widgets": [*self._states.values(), *triggers]},
            "cached_message_hashes": list(self._cached),
            "fragment_id": fragment,
            "is_auto_rerun": timed,
        }
        await self._socket.send(BackMsg(rerun_script=rerun).SerializeToString())

    def leave(self):
        self._listening.cancel()
        self._stop_timers()

    async def _listen(self):
        try:
            with suppress(ConnectionClosed):
                async for payload in self._socket:
                    self._take(ForwardMsg.FromString(payload))
                    await self._show_store()
                    self._changed.set()
        finally:
            self._changed.set()

    async def _show_store(self):
        if "store" not in self._widgets:
            return
        _, starts, orders = await self.data("store")
        done = orders[-1]["id"] if orders else self._done
        if done != self._done or not self._shown.issuperset(starts):
            for order in orders:
                self.store |= order.get("write", {})
            self._done = done
            self._shown.update(starts)
            view = {"starts": sorted(self._shown), "texts": self.store, "done": self._done}
            await self.set_state("store", view=view)

    def _stop_timers(self, fragments=None):
        for fragment in list(self._timers) if fragments is None else fragments:
            if timer := self._timers.pop(fragment, None):
                timer.cancel()

    def _take(self, message):
        if message.metadata.cacheable:
            self._cached[message.hash] = message
        message = self._cached.get(message.ref_hash, message)
        match message.WhichOneof("type"):
            case "new_session" if not message.metadata.run.fragment_ids:
                self._widgets.clear()
                self._stop_timers()
            case "script_finished" if message.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY:
                self._full_runs += 1
            case "navigation":
                self._client["page_script_hash"] = message.navigation.page_script_hash
            case "auto_rerun":
                fragment, seconds = message.auto_rerun.fragment_id, message.auto_rerun.interval
                self._stop_timers([fragment])
                self._timers[fragment] = asyncio.create_task(self._repeat(fragment, seconds))
            case "stop_auto_rerun":
                self._stop_timers(message.stop_auto_rerun.fragment_ids)
            case "delta" if message.delta.new_element.HasField("alert"):
                self._alert = message.delta.new_element.alert.body
            case "delta" if kind := message.delta.new_element.WhichOneof("type"):
                widget = getattr(message.delta.new_element, kind)
                # An id is "$$ID-<hash>-<key>".
                if key := getattr(widget, "id", "").split("-", 2)[-1]:
                    self._widgets[key] = widget, message.delta.fragment_id

    async def _repeat(self, fragment, seconds):
        with suppress(ConnectionClosed):
            while True:
                await asyncio.sleep(seconds)
                await self.rerun(fragment, timed=True)

    def _find(self, start):
        return next((found for key, found in self._widgets.items() if key.startswith(start)), None)

    async def _widget(self, key):
        return await self._until(lambda: self._find(key))

    async def _until(self, found):
        async with asyncio.timeout(PATIENCE_SECONDS):
            while not (result := found()):
                if self._listening.done():
                    raise self._listening.exception() or ConnectionError("The app hung up.")
                self._changed.clear()
                await self._changed.wait()
        return result
