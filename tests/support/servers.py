"""Real triplestores and scripted HTTP servers on loopback, for the tests and the benchmarks."""

import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import requests

PROGRAMS = {
    "oxigraph": shutil.which("oxigraph", path=Path(sys.executable).parent)
    or shutil.which("oxigraph"),
    "virtuoso": shutil.which("virtuoso-t"),
}
# The administrator that a new Virtuoso database comes with.
CREDENTIALS = {"NIFCAT_USER": "dba", "NIFCAT_PASSWORD": "dba"}
VIRTUOSO_INI = """
[Database]
DatabaseFile = virtuoso.db
[Parameters]
ServerPort = 127.0.0.1:{sql}
DisableUnixSocket = 1
NumberOfBuffers = 50000
MaxDirtyBuffers = 40000
[HTTPServer]
ServerPort = 127.0.0.1:{http}
ServerThreads = 10
[SPARQL]
ResultSetMaxRows = 10000
"""


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def running(command, url, **options):
    """Run a server until the block ends, which starts once `url` answers."""
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, **quiet | options) as server:
        try:
            for _ in range(600):
                assert server.poll() is None, f"{command} ended"
                try:
                    if requests.get(url, {"query": "ASK {}"}, timeout=5).ok:
                        break
                except requests.RequestException:
                    pass
                time.sleep(0.1)
            yield server
        finally:
            server.kill()


@contextmanager
def triplestore(kind, *options):
    """The query URL of a new, empty store."""
    with tempfile.TemporaryDirectory() as folder:
        port = free_port()
        if kind == "oxigraph":
            path, arguments = "query", ["serve", "--location", ".", "--bind", f"127.0.0.1:{port}"]
        else:
            Path(folder, "virtuoso.ini").write_text(VIRTUOSO_INI.format(sql=free_port(), http=port))
            path, arguments = "sparql", ["+foreground", "+configfile", "virtuoso.ini"]
        url = f"http://127.0.0.1:{port}/{path}"
        with running([PROGRAMS[kind], *arguments, *options], url, cwd=folder):
            yield url


@contextmanager
def http_server(answer):
    """A loopback server. `answer(request)` gives a status, a body and, optionally, headers."""

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def respond(self):
            self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            status, body, *more = answer(self)
            body = body.encode() if isinstance(body, str) else body
            headers = {"Content-Length": str(len(body)), **(more[0] if more else {})}
            self.send_response_only(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)
            self.close_connection = headers["Content-Length"] != str(len(body))

        do_GET = do_POST = do_PUT = do_DELETE = respond

        def log_message(self, *_):
            pass

    class Server(ThreadingHTTPServer):
        request_queue_size = 64

        def handle_error(self, *_):
            pass  # Clients hang up on purpose in these tests.

    with Server(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
