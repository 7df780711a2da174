"""Lay a figure out again for a phone: its panels in a column, with text of the same size.

The rules read only the figure, so they serve any figure in any language.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib.artist import Artist, getp
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from helpers.live.axes import choose_fonts
from helpers.live.scene import Scene
from helpers.live.svg import measuring_renderer, text_width

# Lengths are in points, which are the figure's pixels once a `Scene` has taken it.
WIDTH = 320  # shown 358 pixels wide, 9-point text is 10 pixels high
_EDGE, _GAP = 3, 13
_PANELS, _LOWEST, _TALLEST = 300, 80, 195  # the heights of all the rows together, and of one
_STRIP = 45  # a panel this narrow, such as a meter or a colour bar, belongs to its neighbour
_SPARE = 0.9  # a title that fills more of its room may need another line in some other frame
_BREAKS = re.compile(r" +|(?<=[\u2e80-\uffff])(?=[^ ，。：；、？！）])")

Row = list[Axes]


@contextmanager
def narrowed(scene: Scene, samples: Sequence[Mapping[str, Any]]) -> Iterator[Scene]:
    """Lend out the scene's figure as a narrow one, with room for its text at all the `samples`."""
    with ExitStack() as undo:
        layout = _Layout(scene.figure, undo)

        def update(**values: Any) -> str:
            sentence = scene.update(**values)
            layout.wrap_titles(scene.moving)
            return sentence

        layout.arrange(scene.update, samples)
        yield Scene(scene.figure, update, scene.moving, scene.drags, samples[0])


class _Layout:
    """Moves a figure's axes into rows. Closing `undo` puts everything back."""

    def __init__(self, figure: Figure, undo: ExitStack) -> None:
        self._figure, self._undo = figure, undo
        # Axes made by `twinx` or `twiny` move with the first of their kind.
        self._wide = {ax: _box(ax) for ax in figure.axes if _twins(ax)[0] is ax}
        self._rows = self._find_rows()
        self._rooms: dict[Text, float] = {}
        undo.callback(figure.set_size_inches, *figure.get_size_inches())
        for ax in figure.axes:
            undo.callback(ax.set_position, ax.get_position(original=True))
            self._remember(ax.title, "text", "position", "horizontalalignment")
            self._remember(ax.xaxis.label, "text")
            self._remember(ax.yaxis.label, "text")
        for first, *_ in self._rows:
            # Its neighbour's numbers served for it too, while they stood side by side.
            if len(first.get_yticks()) and not first.get_yticklabels():
                first.tick_params(labelleft=True)
                undo.callback(first.tick_params, labelleft=False)

    def arrange(self, update: Callable[..., str], samples: Sequence[Mapping[str, Any]]) -> None:
        """Give each panel the margins that its text needs, which change as the panel does."""
        margins = {ax: np.array([50.0, 35, 10, 20]) for ax in self._wide}
        for _ in range(6):
            self._place(margins)
            before, margins = margins, self._measure(update, samples)
            if all(np.allclose(before[ax], margins[ax], atol=_EDGE) for ax in margins):
                break
        self._place(margins)
        self.wrap_titles(list(self._rooms))

    def wrap_titles(self, artists: Sequence[Artist], share: float = 1) -> None:
        """Break those titles among `artists` that are wider than this share of their room."""
        for title, room in self._rooms.items():
            if title in artists:
                _wrap(title, share * room)

    def _remember(self, artist: Artist, *names: str) -> None:
        self._undo.callback(artist.update, {name: getp(artist, name) for name in names})

    def _find_rows(self) -> list[Row]:
        """A panel has a row to itself, unless it is a strip or shares its neighbour's y axis."""
        boxes = self._wide

        def stays_beside(last: Axes, ax: Axes) -> bool:
            # A neighbour of a fixed shape would lose height along with the width.
            strip = boxes[ax].width < _STRIP and last.get_aspect() == "auto"
            level = np.allclose(boxes[ax].intervaly, boxes[last].intervaly)
            return level and (strip or ax.get_shared_y_axes().joined(ax, last))

        def earlier(ax: Axes) -> int:
            """Count the panels that are read before this one: above it, or on its left."""
            box = boxes[ax]
            return sum(b.y0 >= box.y1 or (b.x1 <= box.x0 and b.y1 > box.y0) for b in boxes.values())

        rows: list[Row] = []
        for ax in sorted(boxes, key=earlier):
            if rows and stays_beside(rows[-1][-1], ax):
                rows[-1].append(ax)
            else:
                rows.append([ax])
        return rows

    def _place(self, margins: dict[Axes, Any]) -> None:
        """Set the panels within their margins, which are left, bottom, right and top."""
        wide, rows = self._wide, self._rows
        shrink = min(1, _PANELS / (sum(wide[row[0]].height for row in rows) or 1))
        boxes, depth = {}, 0.0
        for row in rows:
            # Panels whose sides were in line stay in line, since they may share an axis.
            level = [r for r in rows if np.allclose(wide[r[0]].intervalx, wide[row[0]].intervalx)]
            left = _EDGE + max(margins[r[0]][0] for r in (rows if row[0].axison else [row]))
            right = WIDTH - _EDGE - max(margins[r[-1]][2] for r in level)
            gaps = [margins[a][2] + _EDGE + margins[b][0] for a, b in pairwise(row)]
            scale = (right - left - sum(gaps)) / sum(wide[ax].width for ax in row)
            height = max(shrink * wide[row[0]].height, _LOWEST)
            if wide[row[0]].width < _STRIP:
                left, scale, height = (WIDTH - wide[row[0]].width) / 2, 1, _LOWEST
            elif row[0].get_aspect() != "auto":
                height = scale * wide[row[0]].width * row[0].get_data_ratio()
            depth += max(margins[ax][3] for ax in row) + (height := min(height, _TALLEST))
            for ax, gap in zip(row, [*gaps, 0], strict=True):
                boxes[ax] = Bbox.from_bounds(left, -depth, scale * wide[ax].width, height)
                left = boxes[ax].x1 + gap
            depth += max(margins[ax][1] for ax in row) + _GAP
        total = round(depth - _GAP + 2 * _EDGE)
        self._figure.set_size_inches(WIDTH / 72, total / 72)
        for ax, box in boxes.items():
            ax.set_position(
                box.translated(0, total - _EDGE).transformed(self._figure.transFigure.inverted())
            )
            ax.apply_aspect()
        for row in rows:
            self._fit_names(row)

    def _fit_names(self, row: Row) -> None:
        """Wrap the names of the axes, and give a row's only title the whole width."""
        titled = [ax for ax in row if ax.get_title()]
        for ax in row:
            box = ax.bbox
            alone = titled in ([], [ax])
            self._rooms[ax.title] = WIDTH - 2 * _EDGE if alone else box.width + _GAP
            if alone:
                ax.title.set(x=(WIDTH / 2 - box.x0) / box.width, horizontalalignment="center")
            middle = box.x0 + box.width / 2
            _wrap(ax.xaxis.label, 2 * (min(middle, WIDTH - middle) - _EDGE))
            _wrap(ax.yaxis.label, box.height + 30)

    def _measure(
        self, update: Callable[..., str], samples: Sequence[Mapping[str, Any]]
    ) -> dict[Axes, Any]:
        renderer = measuring_renderer(self._figure)
        reach = {ax: [ax.bbox] for ax in self._wide}
        for ax in reach:
            parts: list[Any] = [ax.xaxis, ax.yaxis, ax.get_legend()] if ax.axison else []
            parts += [*ax.child_axes, *_twins(ax)[1:]]
            reach[ax] += [box for part in parts if part and (box := part.get_tightbbox(renderer))]
        for values in samples:
            update(**values)
            for ax in reach:
                whole = ax.get_title()
                self.wrap_titles([ax.title], _SPARE)
                for text in (ax.title, *ax.texts):
                    if text.get_visible() and text.get_text():
                        choose_fonts(text)
                        box = text.get_window_extent(renderer)
                        if text is ax.title:  # which asks for no room at the sides
                            box = Bbox([[ax.bbox.x0, box.y0], [ax.bbox.x1, box.y1]])
                        reach[ax].append(box)
                ax.title.set_text(whole)
        # A dot at the edge of its panel is drawn whole.
        return {
            ax: np.maximum(
                np.subtract(Bbox.union(boxes).extents, ax.bbox.extents) * [-1, -1, 1, 1], 5
            )
            for ax, boxes in reach.items()
        }


def _box(ax: Axes) -> Bbox:
    return ax.get_position(original=True).transformed(ax.figure.transFigure)


def _twins(ax: Axes) -> list[Axes]:
    return [other for other in ax.figure.axes if _box(other).bounds == _box(ax).bounds]


def _wrap(text: Text, room: float) -> None:
    """Break each line that is wider than `room`: between its clauses if that will do, or evenly."""
    choose_fonts(text)

    def width(words: str) -> float:
        return text_width(words, text.get_fontproperties())

    def broken(line: str) -> str:
        if width(line) <= room or not (breaks := [*_BREAKS.finditer(line.strip())]):
            return line
        line = line.strip()

        def cost(at: re.Match[str]) -> tuple[bool, float]:
            widest = max(width(line[: at.start()]), width(line[at.end() :]))
            return not (widest <= room and line[at.start() - 1] in ",.:;，。：；"), widest

        at = min(breaks, key=cost)
        return f"{broken(line[: at.start()])}\n{broken(line[at.end() :])}"

    text.set_text("\n".join(map(broken, text.get_text().split("\n"))))
