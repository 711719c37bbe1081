"""A notebook's results while it runs, kept by cell so that any cell can run again.

What a cell makes replaces what it made before, once the cell has succeeded. A cell that fails or is interrupted
changes nothing. The files wait in a hidden folder, which lasts as long as the kernel.
"""

import atexit
import os
import shutil
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any
from uuid import uuid4

import psutil
from IPython import get_ipython

from clusterwise.errors import InputError
from clusterwise.files import checksum, code_checksum, digest
from clusterwise.parameters import FIGURE_SETTINGS
from clusterwise.run import folder
from clusterwise.run.notebook_files import code_cells
from clusterwise.run.records import Record, new_record, write_record


@dataclass
class Output:
    content: Any
    place: Path | None  # the folder that holds its files, and no others


Outputs = dict[tuple[str, str], Output]  # by kind and name


def _request() -> dict[str, Any]:
    """Jupyter's message about the running cell. It is empty outside a kernel."""
    kernel = getattr(get_ipython(), "kernel", None)
    return kernel.get_parent() if kernel else {}


class Draft:
    def __init__(self, stage: str, out: Path, notebook: Path | None) -> None:
        self.stage = stage
        self.out = out
        self.notebook = notebook
        self.cells: dict[str, Outputs] = {}
        self.sources: dict[str, str] = {}
        self.pending: Outputs = {}  # what the running cell has made so far
        self.this_pass: set[str] = set()  # the cells that have run since the notebook's setup cell last did
        self.finished: set[str] = set()  # the cells that had run when the notebook last finished
        self.basis: dict[str, dict[str, Any]] = {"parameters": {}, "needs": {}, "inputs": {}}
        self._numbers = count()
        for other in out.glob(".clusterwise-draft-*"):
            if not psutil.pid_exists(int(other.name.split("-")[2])):  # its kernel was killed
                shutil.rmtree(other, ignore_errors=True)
        self._folder = out / f".clusterwise-draft-{os.getpid()}-{uuid4().hex}"
        atexit.register(shutil.rmtree, self._folder.absolute(), ignore_errors=True)

    def new_place(self) -> Path:
        place = self._folder / str(next(self._numbers))
        place.mkdir(parents=True)
        return place

    def _saved_cells(self) -> dict[str, str]:
        """The source of each code cell in the notebook's file, by the cell's id."""
        cells = code_cells(self.notebook) if self.notebook and self.notebook.is_file() else []
        return {cell.get("id", digest(cell["source"])): cell["source"].strip() for cell in cells}

    def running_cell(self) -> tuple[str, str]:
        """Its id and its source. JupyterLab gives the id; under papermill, the source tells which cell it is."""
        request = _request()
        source = request.get("content", {}).get("code", "").strip()
        saved = [cell for cell, text in self._saved_cells().items() if text == source]
        return request.get("metadata", {}).get("cellId") or [*saved, digest(source)][0], source

    def _forget(self, cell: str) -> None:
        for output in self.cells.pop(cell, {}).values():
            if output.place and output not in self.pending.values():
                shutil.rmtree(output.place, ignore_errors=True)

    def rests_on(self, part: str, values: dict[str, Any]) -> None:
        """Note parameters, inputs or earlier stages. If one has changed, what earlier passes made no longer holds."""
        known = self.basis[part]
        if any(known.get(name, value) != value for name, value in values.items()):
            for cell in set(self.cells) - self.this_pass:
                del self.cells[cell]
            self.finished.clear()
        known.update(values)

    def accept(self) -> str:
        """Let the running cell's outputs replace its earlier ones. Returns the cell's id."""
        cell, source = self.running_cell()
        for gone in [cell, *_request().get("metadata", {}).get("deletedCells", [])]:
            self._forget(gone)
        saved = self._saved_cells()
        for other, outputs in self.cells.items():
            if other not in saved:  # an unsaved cell, or an earlier wording of this one
                self.cells[other] = {key: output for key, output in outputs.items() if key not in self.pending}
        self.cells[cell] = dict(self.pending)
        self.sources[cell] = source
        self.this_pass.add(cell)
        return cell

    def outputs(self) -> dict[tuple[str, str], tuple[str, Output]]:
        """Every output with its cell, in the notebook's order rather than the order in which cells happened to run."""
        in_order = [cell for cell in dict.fromkeys([*self._saved_cells(), *self.cells]) if cell in self.cells]
        return {key: (cell, output) for cell in in_order for key, output in self.cells[cell].items()}

    def adopt_skipped(self, earlier: Record, whole_pass: bool) -> None:
        """Keep the earlier results of cells that have not run, or refuse if those rest on something else."""
        made = self.outputs()
        waiting = self._saved_cells().keys() - self.cells.keys()
        skipped = [
            old for old in earlier["outputs"] if old["cell"] in waiting and (old["kind"], old["name"]) not in made
        ]
        if not skipped:
            return
        changed = [
            name
            for part, known in self.basis.items()
            for name, value in known.items()
            if earlier[part].get(name, value) != value
        ]
        if changed or earlier["code"] != code_checksum():
            if whole_pass:
                return
            raise InputError(
                f"The cell that makes {skipped[0]['name']!r} has not run since {[*changed, 'the package'][0]} changed, "
                "so the results folder stays as it was. Run all cells; if you removed that one, save the notebook."
            )
        for part in self.basis:
            self.basis[part] = earlier[part] | self.basis[part]
        for old in skipped:
            place = self.new_place()
            folder.link(old["files"], self.out, place)
            self.cells.setdefault(old["cell"], {})[old["kind"], old["name"]] = Output(old["content"], place)

    def assemble(self, target: Path) -> Record:
        """Put the outputs' files and their record in `target`."""
        outputs = []
        handed_on = {}
        for (kind, name), (cell, output) in self.outputs().items():
            files = folder.files_in(output.place) if output.place else []
            if output.place:
                folder.link(files, output.place, target)
            if kind == "data":
                handed_on[kind, name] = checksum(target / files[0])
            elif kind == "number":
                handed_on[kind, name] = output.content
            outputs.append({"kind": kind, "name": name, "content": output.content, "cell": cell, "files": files})
        settings = {name: value for name, value in self.basis["parameters"].items() if name not in FIGURE_SETTINGS}
        fingerprint = digest([sorted(handed_on.items()), self.basis | {"parameters": settings}])
        record = new_record(**self.basis, fingerprint=fingerprint, outputs=outputs)
        write_record(record, self.stage, target)
        return record
