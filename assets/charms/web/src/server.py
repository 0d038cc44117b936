"""The workload: a page that tells every unit of the database about each visit, and shows their answers."""

import html
import http.client
import http.server
import json
import pathlib
import sys

SETTINGS = pathlib.Path(__file__).with_name("settings.json")
PAGE = """<!doctype html>
<html lang="en">
<meta name="viewport" content="width=device-width">
<meta name="color-scheme" content="light dark">
<title>{title}</title>
<body style="font: 1.1rem/1.6 system-ui, sans-serif; max-width: 36rem; margin: 4rem auto; padding: 0 1rem">
<h1>{title}</h1>
{lines}
"""


def visit(unit: str, address: str, password: str) -> str:
    connection = http.client.HTTPConnection(address, timeout=5)
    try:
        connection.request("POST", "/", headers={"Authorization": f"Bearer {password}"})
        response = connection.getresponse()
        if response.status != 200:
            return f"{unit} refused the password."
        answer = json.load(response)
    except (OSError, http.client.HTTPException) as error:
        return f"{unit} did not answer: {error}"
    finally:
        connection.close()
    return f"{unit} accepted password {answer['generation']} and counted visit {answer['visits']}."


def page() -> str:
    settings = json.loads(SETTINGS.read_text())
    database = settings["database"]
    lines = [f"Served by {settings['unit']}."]
    if database:
        lines += [visit(unit, address, database["password"]) for unit, address in sorted(database["addresses"].items())]
    else:
        lines.append("No database is related.")
    paragraphs = "\n".join(f"<p>{html.escape(line)}</p>" for line in lines)
    return PAGE.format(title=html.escape(settings["title"]), lines=paragraphs)


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path.partition("?")[0] != "/":
            self.send_error(404)
            return
        body = page().encode()
        self.send_response(200)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        self.wfile.write(body)


http.server.ThreadingHTTPServer(("", int(sys.argv[1])), Handler).serve_forever()
