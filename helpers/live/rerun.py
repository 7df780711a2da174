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


def close_on_rerun(shown: Closable, forget: bool = False) -> None:
    """Note that the running cell shows `shown`, and close what its earlier runs showed.

    With `forget`, those of its kind also leave IPython's history, which would keep them for ever.
    """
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
                if forget and type(old) is type(shown):
                    _drop_from_history(old)


def _drop_from_history(result: object) -> None:
    """Let go of ``Out[n]`` and ``_n`` for a run whose number is no longer on the page."""
    shell: Any = get_ipython()
    history = shell.history_manager.output_hist
    for n in [n for n, kept in history.items() if kept is result]:
        del history[n]
        for names in shell.user_ns, shell.user_ns_hidden:
            if names.get(f"_{n}") is result:
                del names[f"_{n}"]
