"""A TLS proxy on loopback that serves a site under a path, and can lose requests and answers."""

import ssl
import threading
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import trustme

PREFIX = "/review"


class Proxy:
    """`host` is the name that the worker is told; by default its own address, as many proxies have it."""

    def __init__(self, site, host=None):
        self.refuses = lambda method, path: False
        self.loses_answer = lambda method, path: False
        self.site, self._host = site, host

    def __enter__(self):
        proxy = self

        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"

            def forward(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                status, headers, answer = proxy._ask(self.command, self.path, body, dict(self.headers))
                self.send_response_only(status)
                for name, value in (headers | {"Content-Length": str(len(answer))}).items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(answer)

            do_GET = do_POST = do_DELETE = forward

        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        trustme.CA().issue_cert("127.0.0.1").configure_cert(context)
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.socket = context.wrap_socket(self._server.socket, server_side=True, do_handshake_on_connect=False)
        self._server.handle_error = lambda *_: None  # a browser hangs up on an unknown certificate, then comes back
        threading.Thread(target=self._server.serve_forever).start()
        self.url = f"https://127.0.0.1:{self._server.server_port}{PREFIX}/"
        self.link = f"{self.url}#token={self.site.token}"
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def _ask(self, method, address, body, headers):
        path = address.removeprefix(PREFIX)
        if path == address:
            return 404, {}, b""
        if self.refuses(method, path):
            return 502, {}, b""
        upstream = self.site.url.removeprefix("http://")
        connection = HTTPConnection(upstream, timeout=120)
        try:
            connection.request(method, path, body, headers | {"Host": self._host or upstream})
            response = connection.getresponse()
            answer = response.status, dict(response.headers), response.read()
        finally:
            connection.close()
        return (504, {}, b"") if self.loses_answer(method, path) else answer
