"""Release what a cell showed once that cell has been run again."""

from typing import Any, Protocol

from IPython import get_ipython


class Closable(Protocol):
    def close(self) -> None: ...


# For each thing on show, the cells that show it and the run of each that did so.
_on_show: dict[Closable, dict[str, str]] = {}


def running_request() -> dict[str, Any]:
    """Return the message that asked for the running notebook cell; empty if none is running."""
    shell: Any = get_ipython()
    request = shell.get_parent() if hasattr(shell, "get_parent") else None
    return request if request and request.get("msg_type") == "execute_request" else {}


def running_cell() -> tuple[str, str]:
    """Return what identifies the running notebook cell, and this run of it; empty if none is."""
    if not (request := running_request()):
        return "", ""
    return request["metadata"].get("cellId") or request["content"]["code"], request["msg_id"]


def close_on_rerun(shown: Closable) -> None:
    """Note that the running cell shows `shown`, and close what its earlier runs showed."""
    cell, run = running_cell()
    if not cell:
        return
    _on_show.setdefault(shown, {})[cell] = run
    for old, runs in list(_on_show.items()):
        if runs.get(cell, run) != run:
            del runs[cell]
            if not runs:
                del _on_show[old]
                old.close()
