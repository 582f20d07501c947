"""Columns that line up in a terminal, Chinese included."""

import shutil
import sys
from collections.abc import Iterable, Sequence
from datetime import datetime

from keepline import clock
from keepline.wording import one_line

_GAP = "  "
_NARROWEST = 12


def table(rows: Iterable[Sequence[object]], heading: Sequence[str] = ()) -> str:
    """The widest columns are clipped to fit the terminal. In a pipe, nothing is."""
    from wcwidth import wcswidth

    cells = [[one_line("" if value is None else str(value)) for value in row] for row in rows]
    if not cells:
        return ""
    cells = [list(heading), *cells] if heading else cells
    widths = [max(map(wcswidth, column)) for column in zip(*cells, strict=True)]
    if sys.stdout.isatty():
        room = shutil.get_terminal_size().columns - len(_GAP) * (len(widths) - 1)
        while sum(widths) > room and max(widths) > _NARROWEST:
            widths[widths.index(max(widths))] -= 1

    def fitted(cell: str, width: int) -> str:
        if wcswidth(cell) > width:
            cell = cell[:width]
            while wcswidth(cell) >= width:
                cell = cell[:-1]
            cell += "…"
        return cell + " " * (width - int(wcswidth(cell)))

    return "\n".join(_GAP.join(map(fitted, row, widths)).rstrip() for row in cells)


def local_time(iso: str) -> str:
    return datetime.fromtimestamp(clock.from_iso(iso)).strftime("%Y-%m-%d %H:%M")
