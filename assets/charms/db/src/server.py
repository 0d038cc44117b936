"""The workload: adds a visit to the count for each request that brings the password."""

import hmac
import http.server
import json
import pathlib
import sqlite3
import sys
import threading

SETTINGS = pathlib.Path(__file__).with_name("settings.json")
DATABASE = sqlite3.connect("/srv/data/visits.db", check_same_thread=False)
DATABASE.execute("CREATE TABLE IF NOT EXISTS visits (id INTEGER PRIMARY KEY, at TEXT DEFAULT CURRENT_TIMESTAMP)")
TURN = threading.Lock()


class Handler(http.server.BaseHTTPRequestHandler):
    def do_POST(self):
        settings = json.loads(SETTINGS.read_text())
        given = self.headers.get("Authorization", "")
        if not hmac.compare_digest(given.encode(), f"Bearer {settings['password']}".encode()):
            self.send_error(403)
            return
        with TURN, DATABASE:
            visits = DATABASE.execute("INSERT INTO visits DEFAULT VALUES").lastrowid
        body = json.dumps({"visits": visits, "generation": settings["generation"]}).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


http.server.ThreadingHTTPServer(("", int(sys.argv[1])), Handler).serve_forever()
