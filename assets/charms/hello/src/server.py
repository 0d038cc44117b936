"""The workload: answers every request with page.txt."""

import http.server
import pathlib
import signal
import sys

PAGE = pathlib.Path(__file__).with_name("page.txt")


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        body = PAGE.read_bytes()
        self.send_response(200)
        self.send_header("Content-Type", "text/plain; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


# A container's first process ignores SIGTERM unless it asks for it.
signal.signal(signal.SIGTERM, lambda *_: sys.exit())
http.server.ThreadingHTTPServer(("", int(sys.argv[1])), Handler).serve_forever()
