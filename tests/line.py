"""The network between a browser and the app, which a test can cut or stall."""

import socket
import threading
from contextlib import contextmanager, suppress


class Line:
    """`with Line(app) as line:` serves the app at `line.url`.

    Like a host's proxy, it can serve under a `prefix` of which the app knows nothing, and hang up
    on requests for the address that it is `refusing`.
    """

    def __init__(self, app, prefix="", refusing=None):
        self._prefix, self._refusing, self.refused = prefix, refusing, False
        self._app = app
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}{prefix}"
        self._sizes = []
        self._ends = []
        self._is_cut = False
        self._flowing = threading.Event()
        self._flowing.set()

    @property
    def downloaded(self):
        """The bytes that have gone to browsers, with headers and websockets."""
        return sum(self._sizes)

    @contextmanager
    def cut(self):
        self._is_cut = True
        hang_up(*self._ends)
        try:
            yield
        finally:
            self._is_cut = False

    @contextmanager
    def stalled(self):
        """Connections stay open, and nothing gets through until afterwards."""
        self._flowing.clear()
        try:
            yield
        finally:
            self._flowing.set()

    def _accept(self):
        with suppress(OSError):
            while True:
                browser, _ = self._listener.accept()
                server = socket.socket()
                self._ends += [browser, server]
                if self._is_cut or server.connect_ex(("127.0.0.1", self._app.port)):
                    hang_up(browser)
                    continue
                for way in ((browser, server, False), (server, browser, True)):
                    way[0].setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
                    threading.Thread(target=self._carry, args=way, daemon=True).start()

    def _carry(self, source, target, is_download):
        with suppress(OSError):
            while chunk := source.recv(2**16):
                self._flowing.wait()
                chunk = chunk.replace(f"GET {self._prefix}/".encode(), b"GET /", 1)
                if self._refusing and chunk.startswith(f"GET /{self._refusing}".encode()):
                    self.refused = True
                    break
                self._sizes += [len(chunk)] if is_download else []
                target.sendall(chunk)
        hang_up(source, target)

    def __enter__(self):
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_):
        hang_up(self._listener, *self._ends)
        for end in (self._listener, *self._ends):
            end.close()


def hang_up(*ends):
    for end in ends:
        with suppress(OSError):
            end.shutdown(socket.SHUT_RDWR)
