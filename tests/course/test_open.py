import json
import os
import re
from pathlib import Path

import pytest
from jupyterlab.labapp import LabApp
from traitlets.config.loader import KVArgParseConfigLoader

from helpers.cli import main
from helpers.course.copies import RECORD
from helpers.course.files import START_PAGE, chapters
from tests.pseudo import english_in


@pytest.fixture
def launches(monkeypatch, tmp_path):
    """The folder, port and browser setting with which each JupyterLab would have started."""
    calls = []

    def launch(arguments):
        loader = KVArgParseConfigLoader(arguments, LabApp.aliases, LabApp.flags)
        server = loader.load_config().ServerApp
        assert not loader.extra_args
        calls.append(
            (Path(server.root_dir).resolve(), server.get("port"), server.get("open_browser"))
        )

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "environ", os.environ.copy())
    monkeypatch.setattr(LabApp, "launch_instance", launch)
    return calls


@pytest.mark.parametrize("words", [[], ["open"], ["--port", "9000"], ["open", "--port", "9000"]])
def test_a_checkout_opens_in_place(launches, words, tmp_path, pytestconfig):
    assert main(words) == 0
    port = "9000" if "--port" in words else None
    assert launches == [(pytestconfig.rootpath.resolve() / "notebooks", port, None)]
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "words",
    [
        ["课 1", "--port", "9000", "--no-browser"],
        ["--port", "9000", "课 1", "--no-browser"],
        ["--port=9000", "--no-browser", "课 1"],
        ["--notebook-dir", "课 1", "--port", "9000", "--no-browser"],
    ],
)
def test_the_folder_is_found_among_jupyterlabs_flags(launches, words, tmp_path):
    assert main(["open", *words]) == 0
    assert launches == [(tmp_path.resolve() / "课 1", "9000", False)]
    assert [path.name for path in tmp_path.iterdir()] == ["课 1"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["my", "course"], "in quotes"),
        (["essay.txt"], "is a file"),
    ],
)
def test_a_mistake_is_explained_and_nothing_starts(launches, words, message, tmp_path, capsys):
    (tmp_path / "essay.txt").touch()
    assert main(["open", *words]) == 1
    assert message in capsys.readouterr().err
    assert launches == []
    assert [path.name for path in tmp_path.iterdir()] == ["essay.txt"]


@pytest.mark.parametrize("words", [["--port"], ["--port", "--no-browser"]])
def test_a_flag_with_no_value_is_named(launches, words, capsys):
    with pytest.raises(SystemExit):
        main(words)
    assert "port: expected one" in capsys.readouterr().err and launches == []


@pytest.mark.parametrize("name", ["helpers.py", "helpers/__init__.py"])
def test_a_students_own_helpers_is_named(launches, name, tmp_path, capsys):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).touch()
    assert main(["open", "."]) == 1
    assert f"{Path(name).parts[0]} hides the course's package" in capsys.readouterr().err
    assert launches == []


def test_a_folder_of_other_files_called_helpers_hides_nothing(launches, tmp_path):
    (tmp_path / "helpers").mkdir()
    assert main(["open", "."]) == 0


@pytest.mark.parametrize("command", ["open", "refresh", "book"])
def test_the_help_is_translated(command, pseudo_language, capsys):
    with pytest.raises(SystemExit):
        main([command, "--help"])
    said = capsys.readouterr().out
    argparses = re.findall(
        r"\w+", "usage: options, positional arguments; show this help message and exit"
    )
    assert not english_in(
        said, but=[*argparses, command, "likelihood", "lab", "notebooks", "language"]
    )


def test_both_editions_share_a_folder_that_0_1_0_made(launches, tmp_path, capsys):
    (folder := tmp_path / "course").mkdir()
    (folder / START_PAGE).write_text("my answers")
    (folder / RECORD).write_text(json.dumps({"format": 1, "chapters": {START_PAGE: "0" * 64}}))
    assert main(["open", "course", "--language", "zh"]) == 0
    assert f"{START_PAGE} 有新版本" in capsys.readouterr().out
    (folder / "zh" / START_PAGE).write_text("我的答案", encoding="utf-8")
    assert main(["open", "course"]) == 0
    assert (folder / START_PAGE).read_text() == "my answers"
    assert (folder / "zh" / START_PAGE).read_text(encoding="utf-8") == "我的答案"
    assert len(chapters(folder)) == len(chapters(folder / "zh")) == len(chapters())
