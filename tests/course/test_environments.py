"""pyproject.toml lists the dependencies, and both conda files must say the same."""

import json
import tomllib

import pytest
import yaml

from helpers.course.files import START_PAGE

# conda's `matplotlib` would bring Qt with it.
CONDA_NAMES = {
    "jupyter-client": "jupyter_client",
    "jupyter-server": "jupyter_server",
    "matplotlib": "matplotlib-base",
}
FROM_PYPI = {"jupyterlab-language-pack-zh-CN", "math-core", "odrpack", "python-calamine"}


@pytest.mark.parametrize(
    ("name", "extra"),
    [("environment.yml", ["-e ."]), ("binder/environment.yml", [])],
)
def test_conda_asks_for_what_pyproject_does(pytestconfig, name, extra):
    root = pytestconfig.rootpath
    project = tomllib.loads((root / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    pip = [each for each in project["dependencies"] if each.split(">=")[0] in FROM_PYPI]
    bounds = (each.split(">=") for each in project["dependencies"] if each not in pip)
    expected = [f"{CONDA_NAMES.get(package, package)}>={bound}" for package, bound in bounds]
    environment = yaml.safe_load((root / name).read_bytes())
    # Binder understands only an exact Python: given "python>=3.11", it installs 3.10.
    assert environment["dependencies"] == ["python=3.12", *expected, "pip", {"pip": pip + extra}]


def test_binder_opens_on_the_start_page(pytestconfig):
    config = json.loads((pytestconfig.rootpath / "binder/jupyter_lab_config.json").read_bytes())
    assert config["LabApp"]["default_url"] == f"/lab/tree/notebooks/{START_PAGE}"
