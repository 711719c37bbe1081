"""A notebook's results while it runs, kept by cell so that any cell can run again.

What a cell makes replaces what it made before, once the cell has succeeded. The saved notebook tells only which cells
there are, and in which order. The files wait in a hidden folder, which lasts as long as the kernel.
"""

import atexit
import os
import shutil
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path
from typing import Any
from uuid import uuid4

import psutil
from IPython import get_ipython

from clusterwise.files import digest
from clusterwise.run import folder
from clusterwise.run.project import NotebookFile, Role, read_notebook


@dataclass
class Output:
    content: Any
    place: Path | None  # the folder that holds its files, and no others


@dataclass
class Cell:
    source: str
    outputs: dict[tuple[str, str], Output] = field(default_factory=dict)  # by kind and name
    outdated_by: str = ""  # what has happened since it ran


def request() -> dict[str, Any]:
    """Jupyter's message about the running cell. It is empty outside a kernel."""
    kernel = getattr(get_ipython(), "kernel", None)
    return kernel.get_parent() if kernel else {}


def new_place(out: Path) -> Path:
    """An empty folder for one output's files."""
    own = out / f".clusterwise-draft-{os.getpid()}"
    if not own.exists():
        for other in out.glob(".clusterwise-draft-*"):
            if not psutil.pid_exists(int(other.name.split("-")[2])):  # its kernel was killed
                shutil.rmtree(other, ignore_errors=True)
        atexit.register(shutil.rmtree, own.absolute(), ignore_errors=True)
    place = own / uuid4().hex[:12]
    place.mkdir(parents=True)
    return place


class Draft:
    def __init__(self, path: Path | None) -> None:
        self.path = path
        self.cells: dict[str, Cell] = {}
        self.deleted: set[str] = set()
        self.pending: dict[tuple[str, str], Output] = {}  # what the running cell has made so far

    @property
    def file(self) -> NotebookFile:
        if self.path and self.path.is_file():
            return read_notebook(self.path)
        return NotebookFile(Path(), Role(), {}, {})

    def order(self) -> list[str]:
        """The cells from top to bottom. Those that are not saved yet come last."""
        return [cell for cell in dict.fromkeys([*self.file.cells, *self.cells]) if cell not in self.deleted]

    def above(self, cell: str) -> list[str]:
        return list(takewhile(lambda other: other != cell, self.order()))

    def running(self) -> tuple[str, str]:
        """The running cell's id and source. JupyterLab gives the id; under papermill, the source tells."""
        source = request().get("content", {}).get("code", "").strip()
        given = request().get("metadata", {}).get("cellId")
        saved = self.file.cells
        alike = [cell for cell in saved if saved[cell] == source and given not in saved]
        return (alike[0] if alike else given or digest(source)), source

    def accept(self) -> str:
        """Let the running cell's outputs replace its earlier ones. Returns the cell's id."""
        cell, source = self.running()
        gone = request().get("metadata", {}).get("deletedCells", [])
        self.deleted = {*self.deleted, *gone} - {cell}
        for output in self.cells.get(cell, Cell("")).outputs.values():
            if output.place and output not in self.pending.values():
                shutil.rmtree(output.place, ignore_errors=True)
        for name in self.cells.keys() - self.file.cells.keys():  # an unsaved cell, or an earlier wording of this one
            other = self.cells[name]
            other.outputs = {key: output for key, output in other.outputs.items() if key not in self.pending}
        self.cells[cell] = Cell(source, dict(self.pending))
        return cell

    def outdate(self, cause: str, but: list[str]) -> None:
        for name in self.cells.keys() - but:
            self.cells[name].outdated_by = cause

    def outputs(self) -> dict[tuple[str, str], tuple[str, Output]]:
        """Every output that still holds, with its cell, in the notebook's order."""
        cells = [name for name in self.order() if name in self.cells and not self.cells[name].outdated_by]
        return {key: (name, output) for name in cells for key, output in self.cells[name].outputs.items()}

    def code_checksum(self) -> str:
        """Of the notebook as it ran here. Unsaved cells count only if they made something."""
        ran = {name: cell.source for name, cell in self.cells.items() if name in self.file.cells or cell.outputs}
        sources = self.file.cells | ran
        return self.file.checksum({name: sources[name] for name in self.order() if name in sources})

    def write_outputs(self, target: Path) -> list[dict[str, Any]]:
        """Put the outputs' files in `target`, and return their entries for the record."""
        entries = []
        for (kind, name), (cell, output) in self.outputs().items():
            files = folder.files_in(output.place) if output.place else []
            folder.link(files, output.place or target, target)
            entries.append({"kind": kind, "name": name, "content": output.content, "cell": cell, "files": files})
        return entries
