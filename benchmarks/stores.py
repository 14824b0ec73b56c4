"""Real triplestores on loopback, for the tests and the benchmarks."""

import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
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
def triplestore(kind):
    """The query URL of a new, empty store."""
    with tempfile.TemporaryDirectory() as folder:
        port = free_port()
        if kind == "oxigraph":
            path, arguments = "query", ["serve", "--location", ".", "--bind", f"127.0.0.1:{port}"]
        else:
            Path(folder, "virtuoso.ini").write_text(VIRTUOSO_INI.format(sql=free_port(), http=port))
            path, arguments = "sparql", ["+foreground", "+configfile", "virtuoso.ini"]
        url = f"http://127.0.0.1:{port}/{path}"
        with running([PROGRAMS[kind], *arguments], url, cwd=folder):
            yield url
