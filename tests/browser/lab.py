"""Drive real JupyterLab in headless Chromium. The benchmarks use this too."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

import jupyterlab
import nbformat
from nbformat.sign import NotebookNotary
from playwright.sync_api import expect, sync_playwright

from helpers.course.lab import CONFIG

PATIENCE = 120_000  # ms; only a failure ever waits this long
expect.set_options(timeout=20_000)

SETTINGS = {
    "@jupyterlab/docmanager-extension:plugin": {"autosave": False},
}
if jupyterlab.__version__.startswith("4.4."):
    # This version takes cells off screen out of the page, where no locator can reach them.
    SETTINGS["@jupyterlab/notebook-extension:tracker"] = {"windowingMode": "none"}

# The first two are the address bar's pop-ups, which cost each new window a second. This list takes
# the place of Playwright's, so the rest are those of its own that keep the browser quiet.
FEATURES_OFF = (
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,AimEnabled,DestroyProfileOnBrowserClose,HttpsUpgrades,"
    "LensOverlay,MediaRouter,NetworkTimeServiceQuerying,OptimizationHints,PaintHolding,"
    "PreconnectToSearch"
)


def find_chromium():
    names = [os.environ.get("CHROMIUM"), "chromium", "chromium-browser", "google-chrome", "chrome"]
    return next(filter(None, (shutil.which(name) for name in names if name)), None)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-quic", f"--disable-features={FEATURES_OFF}"]
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=flags)
        yield browser
        browser.close()


class Lab:
    """A JupyterLab server on loopback, set up as the command does, under a URL prefix."""

    def __init__(self, root):
        self.root, self.token, self.prefix = Path(root), secrets.token_hex(16), "/user/student/"

    def __enter__(self):
        self._home = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        home = Path(self._home.name)
        for plugin, values in SETTINGS.items():
            path = home / "config/lab/user-settings" / plugin.replace(":", "/")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.with_suffix(".jupyterlab-settings").write_text(json.dumps(values), "utf-8")
        folders = {
            "JUPYTER_CONFIG_DIR": home / "config",
            "JUPYTER_CONFIG_PATH": CONFIG,
            "JUPYTER_PATH": CONFIG,
            "JUPYTER_DATA_DIR": home / "data",
            "JUPYTER_RUNTIME_DIR": home / "runtime",
            "IPYTHONDIR": home / "ipython",
        }
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        flags = ["--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}"]
        flags += ["--expose-app-in-browser", f"--ServerApp.base_url={self.prefix}"]
        env = {name: str(path) for name, path in folders.items()} | {"JUPYTER_TOKEN": self.token}
        with (home / "log").open("wb") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-m", "jupyterlab", *flags],
                cwd=self.root,
                env=os.environ | env,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        deadline = time.monotonic() + PATIENCE / 1000
        while not (found := [p for p in home.glob("runtime/jpserver-*.json") if p.stat().st_size]):
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.process.kill()
                raise RuntimeError((home / "log").read_text("utf-8"))
            time.sleep(0.1)
        self.port = json.loads(found[0].read_text("utf-8"))["port"]
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.wait()
        self._home.cleanup()

    def url(self, path, port=None):
        address = f"http://127.0.0.1:{port or self.port}{self.prefix}"
        return f"{address}lab/tree/{quote(path)}?reset&token={self.token}"

    def trust(self, notebook):
        """Sign `notebook`, as the server does when its user has run and saved it."""
        data = Path(self._home.name, "data")
        data.mkdir(exist_ok=True)
        notary = NotebookNotary(data_dir=str(data))
        notary.sign(notebook)
        notary.store.close()

    def write(self, name, *cells):
        """Save a notebook of code cells, and return its name."""
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(c) for c in cells])
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(notebook, self.root / name)
        return name


class Notebook:
    """One notebook, open in a browser page."""

    PANEL = "window.jupyterapp.shell.currentWidget"

    def __init__(self, browser, url, **options):
        options = {"viewport": {"width": 1280, "height": 900}} | options
        self.page = browser.new_context(**options).new_page()
        self.page.set_default_timeout(PATIENCE)
        self.page.goto(url)
        self.wait_until_idle()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop_kernel()
        self.page.context.close()

    def wait_until_idle(self):
        kernel = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
        self.page.wait_for_function(
            f"{kernel}?.status === 'idle' && {kernel}.connectionStatus === 'connected'"
        )

    def command(self, name, arguments=None):
        script = "async ([name, args]) => void await window.jupyterapp.commands.execute(name, args)"
        self.page.evaluate(script, [name, arguments or {}])

    def run_all(self):
        self.command("notebook:run-all-cells")
        expect(self.page.locator(".jp-InputPrompt", has_text="[*]")).to_have_count(
            0, timeout=PATIENCE
        )

    def run_cell(self, index):
        self.page.evaluate(f"i => {self.PANEL}.content.activeCellIndex = i", index)
        self.command("notebook:run-cell")

    def python(self, code):
        """Run `code` in the notebook's kernel, and return what it prints."""
        script = f"""async code => {{
            const future = {self.PANEL}.sessionContext.session.kernel.requestExecute({{code}});
            let out = "";
            future.onIOPub = ({{content}}) => out += content.text ?? content.evalue ?? "";
            await future.done;
            return out;
        }}"""
        return self.page.evaluate(script, code).strip()

    def stop_kernel(self):
        self.page.evaluate(f"async () => void await {self.PANEL}.sessionContext.shutdown()")

    def errors(self):
        """Return the text of every traceback, warning and broken widget on the page."""
        selector = (
            '[data-mime-type="application/vnd.jupyter.stderr"], .jupyter-widgets-error-widget'
        )
        return self.page.locator(selector).all_inner_texts()

    def figure(self, index=0):
        """Return the live figure at `index`, scrolled into view."""
        figure = FigureOnPage(self.page.locator(".live-figure").nth(index))
        figure.box.evaluate("box => box.scrollIntoView({block: 'center'})")
        return figure

    def figures(self):
        """Yield each live figure in turn, once all have appeared."""
        count = self.page.evaluate(f"""{self.PANEL}.context.model.toJSON().cells
            .flatMap(cell => cell.outputs ?? []).map(output => output.data ?? {{}})
            .filter(data => data["application/vnd.jupyter.widget-view+json"] && data["image/png"])
            .length""")
        return (self.figure(i) for i in range(count))


class FigureOnPage:
    def __init__(self, view):
        self.view, self.page = view, view.page
        self.box = view.locator("xpath=ancestor::*[contains(@class, 'widget-vbox')][1]")
        self.sentence = view.locator("#sentence")
        self.layer = view.locator("svg")
        self.alarm = view.locator(".alarm")
        self.sliders = self.box.locator(".noUi-handle")

    def settle(self):
        """Wait until the picture is that of the controls, and return its sentence."""
        expect(self.view).to_have_attribute("data-state", "current")
        return self.sentence.inner_text()

    def press(self, slider, key, times=1):
        self.sliders.nth(slider).focus()
        for _ in range(times):
            self.page.keyboard.press(key)

    def drag(self, start, end, steps=8):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=steps)
        self.page.mouse.up()

    def reset(self):
        self.view.get_by_role("button", name="Reset").click()


def point_in(locator, across=0.5, down=0.5):
    """Return the page coordinates of a place in an element, given as shares of its size."""
    box = locator.bounding_box()
    return box["x"] + across * box["width"], box["y"] + down * box["height"]
