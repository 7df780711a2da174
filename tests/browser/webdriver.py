"""Drive the system's Firefox and WebKitGTK, which Playwright cannot.

Both take the commands of W3C WebDriver. WebKit's driver takes them over HTTP, and Firefox over a
socket of its own (Marionette), so that it needs no geckodriver.
"""

import json
import os
import shutil
import socket
import subprocess
import tempfile
import time
from base64 import b64decode
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path

from tests.browser.lab import PATIENCE

COMMANDS = {  # Marionette's name for each, and WebDriver's method and path
    "Navigate": "POST url",
    "ExecuteScript": "POST execute/sync",
    "PerformActions": "POST actions",
    "SetWindowRect": "POST window/rect",
    "TakeScreenshot": "GET screenshot",
}
KEYS = {"ArrowRight": "\ue014"}

FIREFOX_SETTINGS = {
    "marionette.port": 0,  # any free port
    # It looks up no name, so it can reach no service in the background.
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "datareporting.policy.dataSubmissionEnabled": False,
    "extensions.update.enabled": False,
}


def until(condition, waiting_for):
    """Return the first true value of `condition()`."""
    deadline = time.monotonic() + PATIENCE / 1000
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Still waiting for {waiting_for}"
        time.sleep(0.1)
    return value


class Window:
    def __init__(self, send):
        self.send = send

    def open(self, url):
        self.send("Navigate", url=url)

    def evaluate(self, expression):
        return self.send("ExecuteScript", script=f"return ({expression})", args=[])

    def wait_for(self, expression):
        return until(lambda: self.evaluate(expression), expression)

    def press(self, key):
        actions = [{"type": kind, "value": KEYS.get(key, key)} for kind in ("keyDown", "keyUp")]
        self.send("PerformActions", actions=[{"type": "key", "id": "keys", "actions": actions}])

    def drag(self, start, end):
        start, end = ({"type": "pointerMove", "x": int(x), "y": int(y)} for x, y in (start, end))
        down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        mouse = {"type": "pointer", "id": "mouse", "actions": [start, down, end, up]}
        self.send("PerformActions", actions=[mouse])

    def screenshot(self):
        return b64decode(self.send("TakeScreenshot", full=False))


def find_firefox():
    return shutil.which("firefox-esr") or shutil.which("firefox")


def find_webkit():
    return shutil.which("Xvfb") and shutil.which("WebKitWebDriver")


@contextmanager
def firefox():
    with ExitStack() as stack:
        home = _home(stack)
        lines = (f"user_pref({json.dumps(item)[1:-1]});\n" for item in FIREFOX_SETTINGS.items())
        (home / "user.js").write_text("".join(lines), "utf-8")
        _start(stack, home, [find_firefox(), "--headless", "--marionette", "--profile", home])
        note = home / "MarionetteActivePort"
        port = until(lambda: note.exists() and note.read_text("utf-8"), "Firefox to start")
        stream = stack.enter_context(stack.enter_context(_connect(int(port))).makefile("rwb"))

        def receive():
            length = b"".join(iter(lambda: stream.read(1).strip(b":"), b""))
            return json.loads(stream.read(int(length)))

        def send(command, **arguments):
            message = json.dumps([0, 0, f"WebDriver:{command}", arguments]).encode()
            stream.write(b"%d:%b" % (len(message), message))
            stream.flush()
            _, _, error, result = receive()
            assert not error, error
            return result.get("value")

        receive()  # its greeting
        send("NewSession", unhandledPromptBehavior="accept")
        yield Window(send)


@contextmanager
def webkit():
    """WebKitGTK has no headless mode, so it gets a screen. It has no background services."""
    with ExitStack() as stack:
        home = _home(stack)
        xvfb = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1400x1200x24"]
        display = int(_start(stack, home, xvfb, stdout=subprocess.PIPE).stdout.readline())
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        env = {"DISPLAY": f":{display}", "GDK_BACKEND": "x11", "NO_AT_BRIDGE": "1"}
        _start(stack, home, [find_webkit(), f"--port={port}"], env)
        _connect(port).close()

        def request(method, path, arguments=None):
            with closing(HTTPConnection("127.0.0.1", port, timeout=PATIENCE / 1000)) as driver:
                driver.request(method, path, json.dumps(arguments) if method == "POST" else None)
                response = driver.getresponse()
                value = json.load(response)["value"]
            assert response.status == 200, value
            return value

        def send(command, **arguments):
            method, path = COMMANDS[command].split()
            return request(method, f"{session}/{path}", arguments)

        session = "/session/" + request("POST", "/session", {"capabilities": {}})["sessionId"]
        stack.callback(request, "DELETE", session)
        yield Window(send)


def _home(stack):
    return Path(stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))


def _start(stack, home, command, env=None, stdout=subprocess.DEVNULL):
    env = os.environ | {"HOME": str(home)} | (env or {})
    process = subprocess.Popen(command, env=env, stdout=stdout, stderr=subprocess.DEVNULL)
    stack.enter_context(process)
    stack.callback(process.terminate)
    return process


def _connect(port):
    def attempt():
        try:
            return socket.create_connection(("127.0.0.1", port), timeout=PATIENCE / 1000)
        except ConnectionRefusedError:
            return None

    return until(attempt, f"the browser's port, {port}")
