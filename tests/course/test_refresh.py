import os
import shutil
import signal
import subprocess
import sys
import time
from base64 import b64decode
from io import BytesIO

import pytest
from nbformat.v4 import new_code_cell, new_output
from PIL import Image

from helpers.cli import main
from tests.course.samples import contents, read_notebook, write_notebook

FIGURE = """\
import base64, uuid
from IPython.display import display
from PIL import Image
png = base64.b64encode(Image.new("RGB", (3, 2), "red")._repr_png_()).decode()
view = "application/vnd.jupyter.widget-view+json"
print("σ", flush=True)
print("ℓ", flush=True)
display(
    {view: {"model_id": uuid.uuid4().hex}, "image/png": png, "text/plain": "p = 0.7"},
    metadata={view: {"colab": {}}, "image/png": {"width": 300}},
    raw=True,
)
print("after")"""
# It warns only as it is shown, as a figure with a missing glyph does.
WARNING = """\
import warnings
class Picture:
    def _repr_html_(self):
        warnings.warn("going away", DeprecationWarning)
Picture()"""


@pytest.fixture(scope="module")
def refreshed(tmp_path_factory):
    path = write_notebook(
        tmp_path_factory.mktemp("似然 course") / "chapter.ipynb",
        new_code_cell(FIGURE, id="figure", metadata={"tags": ["wide"], "lines_to_next_cell": 2}),
        new_code_cell("1 / 0", metadata={"tags": ["raises-exception"]}),
        "object();",
        "import os, sys\nprint(sys.prefix)\nprint(os.listdir().count('chapter.ipynb'))",
        new_code_cell("", execution_count=9, outputs=[new_output("stream", text="stale")]),
        jupytext={"formats": "ipynb,py"},
        widgets={"state": {}},
        kernelspec={"name": "elsewhere", "display_name": "Another computer's"},
    )
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert main(["refresh", str(path)]) == 0
    return path


def test_a_second_refresh_changes_nothing(refreshed, capsys):
    before = contents(refreshed.parent)
    assert main(["refresh", str(refreshed)]) == 0
    assert contents(refreshed.parent) == before
    assert "unchanged" in capsys.readouterr().out


def test_a_figure_keeps_its_picture_and_its_place_among_printed_text(refreshed):
    first, figure, last = read_notebook(refreshed).cells[0].outputs
    assert (first.text, last.text) == ("σ\nℓ\n", "after\n")
    picture = Image.open(BytesIO(b64decode(figure.data.pop("image/png"))))
    assert (picture.size, picture.convert("RGB").getpixel((0, 0))) == ((3, 2), (255, 0, 0))
    assert figure.data == {"text/plain": "p = 0.7"}
    assert figure.metadata == {"image/png": {"width": 300}}


def test_the_authors_metadata_is_kept_and_that_of_the_run_is_not(refreshed):
    notebook = read_notebook(refreshed)
    assert notebook.cells[0].id == "figure"
    assert notebook.cells[0].metadata == {"tags": ["wide"], "lines_to_next_cell": 2}
    assert set(notebook.metadata) == {"kernelspec", "language_info", "jupytext"}
    assert notebook.metadata.kernelspec.name == "elsewhere"
    assert notebook.cells[1].outputs[0].traceback == ["ZeroDivisionError: division by zero"]
    assert notebook.cells[-1].outputs == []
    assert b"\r" not in refreshed.read_bytes()


def test_cells_run_in_this_environment_and_the_notebooks_folder(refreshed):
    assert read_notebook(refreshed).cells[3].outputs[0].text == f"{sys.prefix}\n1\n"


def test_a_warning_or_a_bad_file_is_named_and_nothing_is_written(tmp_path, capsys):
    write_notebook(tmp_path / "warns.ipynb", "1", WARNING)
    (tmp_path / "text.ipynb").write_text("[1, 2]", encoding="utf-8")
    before = contents(tmp_path)
    names = ["text.ipynb", "absent.ipynb", "warns.ipynb"]
    assert main(["refresh", *(str(tmp_path / name) for name in names)]) == 1
    assert contents(tmp_path) == before
    message = capsys.readouterr().err
    assert "code cell 2 failed" in message
    assert "DeprecationWarning: going away" in message
    assert "text.ipynb is not a Jupyter notebook" in message
    assert f"Could not refresh {', '.join(names)}" in message


def test_an_edit_saved_during_the_run_is_kept(tmp_path):
    edit = "import pathlib\npathlib.Path('a.ipynb').write_bytes(b'edited')"
    path = write_notebook(tmp_path / "a.ipynb", edit)
    assert main(["refresh", str(path)]) == 1
    assert path.read_bytes() == b"edited"


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes, and links need rights")
def test_a_link_stays_a_link_and_a_private_file_stays_private(tmp_path):
    real = write_notebook(tmp_path / "kept" / "real.ipynb", "1 + 1")
    real.chmod(0o640)
    (tmp_path / "link.ipynb").symlink_to(real)
    assert main(["refresh", str(tmp_path / "link.ipynb")]) == 0
    assert (tmp_path / "link.ipynb").is_symlink()
    assert real.stat().st_mode & 0o777 == 0o640
    assert read_notebook(real).cells[0].outputs[0].data["text/plain"] == "2"


def test_a_read_only_notebook_is_refused_before_it_runs(tmp_path, capsys):
    path = write_notebook(tmp_path / "a.ipynb", "open('ran', 'w').close()")
    path.chmod(0o444)
    before = contents(tmp_path)
    assert main(["refresh", str(path)]) == 1
    assert "a.ipynb is read-only" in capsys.readouterr().err
    assert contents(tmp_path) == before


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send these to one process")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_a_signal_stops_the_kernel_and_every_later_notebook(tmp_path, name):
    wait = "import os, pathlib, time\npathlib.Path(f'{os.getpid()}.pid').touch()\ntime.sleep(600)"
    paths = write_notebook(tmp_path / "a.ipynb", wait), write_notebook(tmp_path / "b.ipynb", "1")
    before = contents(tmp_path)
    # A program started in the background inherits a deaf ear for Ctrl+C.
    program = (
        "import signal, sys; signal.signal(signal.SIGINT, signal.default_int_handler);"
        "from helpers.cli import main; sys.exit(main())"
    )
    command = [sys.executable, "-c", program, "refresh", *paths]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        while process.poll() is None and not list(tmp_path.glob("*.pid")):
            time.sleep(0.05)
        process.send_signal(signal.Signals[name])
        said = process.communicate(timeout=120)[1]
    assert (process.returncode, said) == (130, "Stopped. No file is half written.\n")
    (mark,) = tmp_path.glob("*.pid")
    with pytest.raises(ProcessLookupError):
        os.kill(int(mark.stem), 0)
    assert contents(tmp_path) == before | {mark.name: b""}


def test_nbval_accepts_refreshed_outputs_but_no_warning_or_stale_output(
    refreshed, tmp_path, pytestconfig
):
    stale = new_code_cell("print(2)", execution_count=1, outputs=[new_output("stream", text="3\n")])
    write_notebook(tmp_path / "chapter.ipynb", *read_notebook(refreshed).cells, WARNING, stale)
    for name in ("conftest.py", "pyproject.toml"):
        shutil.copy(pytestconfig.rootpath / name, tmp_path)
    command = [sys.executable, "-X", "utf8", "-m", "pytest", "-n0", "chapter.ipynb"]
    report = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8").stdout
    assert "2 failed, 5 passed" in report
    assert "FAILED chapter.ipynb::Cell 5" in report
    assert "FAILED chapter.ipynb::Cell 6" in report
