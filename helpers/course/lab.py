"""Start JupyterLab on the course's start page."""

import json
import os
from collections.abc import Sequence
from importlib.machinery import PathFinder
from importlib.metadata import entry_points
from pathlib import Path
from tempfile import TemporaryDirectory

from jupyterlab.labapp import LabApp
from traitlets.config.loader import KVArgParseConfigLoader

import helpers
from helpers.course.files import START_PAGE, edition
from helpers.language import language

# The course's settings and extensions. docs/install.md says what each is for.
CONFIG = Path(__file__).with_name("jupyter")


def named_folders(words: Sequence[str]) -> list[str]:
    """Return the folders among JupyterLab's flags, as Jupyter's own parser finds them.

    >>> named_folders(["--port", "9000", "--no-browser", "my course"])
    ['my course']
    """
    parsed = _parse(words)
    return parsed.extra_args + list(filter(None, [parsed.config.ServerApp.get("root_dir")]))


def hiding_helpers(folder: Path) -> Path | None:
    """Return the student's own file that ``import helpers`` would find in `folder`, if any."""
    spec = PathFinder.find_spec("helpers", [str(folder)])
    found = spec and spec.origin
    return Path(found) if found and not Path(found).samefile(helpers.__file__) else None


def launch(folder: Path, words: Sequence[str]) -> None:
    """Serve `folder` until the user stops JupyterLab, changing none of their settings."""
    parsed, arguments = _parse(words), list(words)
    for word in parsed.extra_args:
        arguments.remove(word)
    if "root_dir" not in parsed.config.ServerApp:
        arguments.append(f"--ServerApp.root_dir={folder}")
    if "default_url" not in parsed.config.LabApp:
        start = edition(language(), Path()) / START_PAGE
        arguments.append(f"--LabApp.default_url=/lab/tree/{start.as_posix()}")
    with TemporaryDirectory() as menus:
        _choose_menus(Path(menus))
        for name in "JUPYTER_CONFIG_PATH", "JUPYTER_PATH":
            places = [menus, str(CONFIG), os.environ.get(name)]
            os.environ[name] = os.pathsep.join(filter(None, places))
        LabApp.launch_instance(arguments)


def _choose_menus(config: Path) -> None:
    """Make the edition's language the default for the menus, if JupyterLab has a pack for it."""
    packs = sorted(entry_points(group="jupyterlab.languagepack").names)
    if locale := next((pack for pack in packs if f"{pack}_".startswith(f"{language()}_")), None):
        setting = {"@jupyterlab/translation-extension:plugin": {"locale": locale}}
        (config / "labconfig").mkdir()
        (config / "labconfig" / "default_setting_overrides.json").write_text(json.dumps(setting))


def _parse(words: Sequence[str]) -> KVArgParseConfigLoader:
    # An application takes these two out before it parses the rest.
    flags = [word for word in words if word not in ("--version", "--help-all")]
    aliases, switches = LabApp.aliases, LabApp.flags
    parsed = KVArgParseConfigLoader(flags, aliases, switches, prog="likelihood-lab", usage="")
    parsed.load_config()
    return parsed
