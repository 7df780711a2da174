"""A Jupyter server extension: a saved notebook holds pictures in place of live figures.

A widget lives in its kernel, so a saved one opens as "model not found". The server takes widgets
out of the course's notebooks as it saves them, and as it opens those that were saved elsewhere.
"""

import inspect
import re
from typing import Any

from nbformat import from_dict

from helpers.language import language_of, speaking, tr

WIDGET = "application/vnd.jupyter.widget-view+json"
# Where `helpers.live.saved.Snapshot` keeps its picture, in the metadata of an empty output.
_SNAPSHOT = "likelihood_lab_snapshot"
_IMPORT = re.compile(r"^\s*(from|import) helpers\b", re.MULTILINE)


def without_widget(output: dict[str, Any]) -> dict[str, Any]:
    """Return the data and metadata of `output`, which then shows its picture or its text."""
    return {
        part: {kind: value for kind, value in output.get(part, {}).items() if kind != WIDGET}
        for part in ("data", "metadata")
    }


def make_still(notebook: dict[str, Any]) -> None:
    """If `notebook` uses the course, replace each widget by its picture and a line of advice."""
    cells = [cell for cell in notebook.get("cells", []) if "outputs" in cell]
    code = "\n".join("".join(cell.get("source", "")) for cell in cells)
    if _IMPORT.search(code):
        with speaking(language_of(code)):
            for cell in cells:
                cell["outputs"] = from_dict(_stills(cell["outputs"]))


def _stills(outputs: list[dict[str, Any]]) -> list[dict[str, Any]]:
    advice = tr("*Saved from the last run. To make it work again, choose* **Run ▸ Run All Cells**.")
    kept: list[dict[str, Any]] = []
    newer = None
    for output in outputs:
        if _SNAPSHOT in output.get("metadata", {}):
            newer = output["metadata"][_SNAPSHOT]
        elif WIDGET in output.get("data", {}):
            line = {"text/markdown": advice, "text/plain": advice.replace("*", "")}
            kept.append({**output, **(newer or without_widget(output))})
            kept.append({"output_type": "display_data", "data": line, "metadata": {}})
            newer = None
        else:
            kept.append(output)
    return kept


def _still_model(model: dict[str, Any], **_: object) -> dict[str, Any]:
    if model.get("type") == "notebook" and model.get("content"):
        make_still(model["content"])
    return model


def _load_jupyter_server_extension(server: Any) -> None:
    manager = server.contents_manager
    manager.register_pre_save_hook(_still_model)
    # Opening has no hook, and a class of our own would displace the manager that a hub has chosen.
    get = manager.get

    def get_still(*arguments: Any, **options: Any) -> Any:
        model = get(*arguments, **options)
        return once_read(model) if inspect.isawaitable(model) else _still_model(model)

    async def once_read(model: Any) -> dict[str, Any]:
        return _still_model(await model)

    manager.get = get_still
