"""The live figure that a notebook holds and shows."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import ipywidgets as widgets
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from helpers.language import sentences, tr
from helpers.live.controls import Control
from helpers.live.dragging import Drag, Points
from helpers.live.panel import Panel
from helpers.live.rerun import close_on_rerun
from helpers.live.saved import Bundle
from helpers.live.scene import Frame, Scene, start_of, values_at
from helpers.refusal import Refusal, WrongType


class Turn(NamedTuple):
    """One position in a game: its score, whether it ends the game, and two things to say of it.

    If it is the best that the reader has reached, `so_far` is shown, and `result` after the end.
    """

    score: float
    ends: bool
    so_far: str
    result: str


class LiveFigure:
    """A Matplotlib figure that follows its controls.

    Parameters
    ----------
    figure
        The figure, with everything drawn on it.
    update
        Takes one keyword for each control, sets the data of the moving artists, and returns a
        sentence that states the current numbers. It must depend on the controls alone.
    moving
        The artists that `update` changes. If it changes any other, the figure is still right,
        but each frame redraws all of it.
    drag
        A `Drag`, or several, to let the pointer move sliders from within the picture.
    **controls
        A `Slider`, `Choice`, `Toggle` or `Points` for each argument of `update`.

    Examples
    --------
    >>> from helpers import Slider, canvas
    >>> figure, ax = canvas()
    >>> (line,) = ax.plot([0, 1], [0, 3])
    >>> def update(a):
    ...     line.set_ydata([0, a])
    ...     return f"A line of slope {a}."
    >>> live = LiveFigure(figure, update, [line], a=Slider("slope a", 0, 3, 0.5, value=1))
    >>> live.set(a=2.5)
    >>> live.values, live.sentence
    ({'a': 2.5}, 'A line of slope 2.5.')
    """

    def __init__(
        self,
        figure: Figure,
        update: Callable[..., str],
        moving: Artist | Iterable[Artist] = (),
        drag: Drag | Iterable[Drag] = (),
        **controls: Control | Points,
    ) -> None:
        for name, control in controls.items():
            if not isinstance(control, Control | Points):
                raise WrongType(tr("{name} must be a Slider, Choice, Toggle or Points.", name=name))
        moving = [moving] if isinstance(moving, Artist) else list(moving)
        if not all(isinstance(artist, Artist) for artist in moving):
            message = tr(
                "List the moving artists one by one, as in [line, dot]. ax.plot returns a list, "
                "so take the line out of it: (line,) = ax.plot(x, y)."
            )
            raise WrongType(message)
        if figure.canvas.manager is not None:
            # Otherwise the notebook would show pyplot's own copy as well.
            import matplotlib.pyplot as plt

            plt.close(figure)
        self.controls = controls
        self._position = start_of(controls)
        self._panel: Panel | None = None
        self.note = ""
        """What the function given to `follow` last said."""
        self.game: Callable[..., Turn] | None = None
        """The function given to `keep_score`."""
        self._follower: Callable[..., str] | None = None
        drags = [drag] if isinstance(drag, Drag) else drag
        self.scene = Scene(figure, update, moving, drags, self.values)

    @property
    def values(self) -> dict[str, Any]:
        """The controls' current values, wherever the reader has moved them."""
        return values_at(self.controls, self._position)

    @property
    def sentence(self) -> str:
        """What the figure says at the current values."""
        return self.frame().sentence

    @property
    def widget(self) -> widgets.VBox:
        """The controls and the picture, to place inside other widgets."""
        return self._opened().box

    def set(self, **values: Any) -> None:
        """Move controls from Python. A slider goes to its nearest stop."""
        self._check_names(values)
        position = [
            control.index_of(values[name]) if name in values else at
            for (name, control), at in zip(self.controls.items(), self._position, strict=True)
        ]
        self._moved(position)
        if self._panel:
            self._panel.move(position)

    def frame(self, **values: Any) -> Frame:
        """Return the frame at these values, the other controls staying where they are."""
        self._check_names(values)
        return self.scene.frame(self.values | values)

    def follow(self, follower: Callable[..., str]) -> "LiveFigure":
        """Call `follower` with the values at each move, and show its text under the figure.

        Unlike an update it may remember earlier moves, so it needs a kernel.
        """
        self._follower, self.game = follower, None
        self._moved(self._position)
        return self

    def keep_score(self, game: Callable[..., Turn]) -> "LiveFigure":
        """Show the best turn so far under the figure. `game` gives the turn for any values.

        It depends on the values alone, so the score is kept in the book too.
        """
        record, over = game(**self.values), False

        def follower(**values: Any) -> str:
            nonlocal record, over
            turn = game(**values)
            over |= turn.ends
            if not over and turn.score > record.score:
                record = turn
            return record.result if over else record.so_far

        self.follow(follower).game = game
        return self

    def close(self) -> None:
        """Release the widgets. The figure keeps its values, and can be shown again."""
        if self._panel:
            self._panel.close()
            self._panel = None

    def still(self) -> Bundle:
        """Return the picture and its sentence, which a saved notebook shows before it is run."""
        png, sentence = self.scene.still(self.values)
        data = {"image/png": png, "text/plain": sentences(sentence, self.note)}
        return data, {"image/png": {"width": self.scene.width, "alt": sentence}}

    def __repr__(self) -> str:
        return sentences(self.sentence, self.note)

    def _repr_mimebundle_(self, **_: Any) -> Bundle:
        close_on_rerun(self)
        panel = self._opened()
        _, metadata = panel.view._repr_mimebundle_() or ({}, {})
        data, about = self.still()
        return panel.box._repr_mimebundle_() | data, metadata | about

    def _opened(self) -> Panel:
        if self._panel is None:
            self._panel = Panel(self.scene, self.controls, self._position, self._moved)
            self._panel.view.note = self.note
        return self._panel

    def _moved(self, position: list[Any]) -> None:
        self._position = position
        if self._follower:
            self.note = self._follower(**self.values)
            if self._panel:
                self._panel.view.note = self.note

    def _check_names(self, names: Iterable[str]) -> None:
        for name in names:
            if name not in self.controls:
                known = ", ".join(self.controls)
                raise Refusal(
                    tr("No control is named {name!r}: try {known}.", name=name, known=known)
                )
