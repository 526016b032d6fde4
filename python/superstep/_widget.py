"""The page as a widget. Its files and the scenario come from the kernel on request, so no notebook stores them."""

from __future__ import annotations

import functools
import gzip
from pathlib import Path
from typing import Any

import anywidget
import traitlets
from IPython.display import display

from ._errors import InputError, warn
from ._magic import running_shell
from ._site import site_files

MOST_SCENARIO_BYTES = 100_000_000


@functools.cache
def packed_site() -> dict[str, bytes]:
    return {name: gzip.compress(data, 1) for name, data in site_files().items() if name != "service.js"}


class Page(anywidget.AnyWidget):  # type: ignore[misc]
    _esm = Path(__file__).parent / "widget.js"
    #: SVG, for where there is no kernel.
    chart = traitlets.Unicode("").tag(sync=True)
    height = traitlets.Int(620).tag(sync=True)
    #: It names the page's files, so that a browser asks for them once.
    site = traitlets.Unicode("").tag(sync=True)

    def __init__(self, scenario: str, chart: str | None, height: int) -> None:
        super().__init__(chart=chart or "", height=height, site=max(packed_site(), default=""))
        self.scenario = scenario
        self.shown_in: int | None = None
        self.on_msg(self.answer)

    def answer(self, _: object, message: dict[str, Any], __: object) -> None:
        files = packed_site() if message.get("wants_site") else {}
        self.send(
            {"view": message.get("view"), "names": list(files)},
            [gzip.compress(self.scenario.encode(), 1), *files.values()],
        )

    def _ipython_display_(self) -> None:
        # `show()` displays it, and so would its being the cell's last expression.
        cell = running_shell().execution_count
        if self.shown_in != cell:
            self.shown_in = cell
            bundle, _ = self._repr_mimebundle_()
            bundle["text/plain"] = "Superstep's page. Run this cell to see it."
            display(bundle | ({"image/svg+xml": self.chart} if self.chart else {}), raw=True)


def show(scenario: str, chart: str | None, height: int) -> Page:
    if len(scenario) > MOST_SCENARIO_BYTES:
        raise InputError("this graph is past the page's limit of 100 MB for a scenario")
    page = Page(scenario, chart, height)
    if running_shell():
        page._ipython_display_()
    else:
        warn("show() needs a notebook. Elsewhere, save() a scenario and open it in the page of `superstep serve`")
    return page
