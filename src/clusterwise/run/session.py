"""A notebook's life in one kernel: what it works on, and which of its cells a change has left behind."""

import os
from pathlib import Path
from typing import Any

from IPython.display import Markdown, display

from clusterwise.data.catalogue import catalogue
from clusterwise.errors import InputError
from clusterwise.files import package_checksum, relative, top_folder
from clusterwise.parameters import MAIN_INPUTS, TYPES
from clusterwise.report.records import Record, read_records
from clusterwise.report.text import markdown_text
from clusterwise.run import basis, folder, homes, inputs, results, settings
from clusterwise.run.draft import Draft
from clusterwise.run.inputs import first_difference
from clusterwise.run.project import number_of, numbered, waits_for


def _notebook_file(stage: str) -> Path | None:
    """The file open in JupyterLab, else the project's notebook with the stage's number."""
    open_file = Path(Path(os.environ.get("JPY_SESSION_NAME", "")).name)
    if open_file.suffix == ".ipynb" and open_file.is_file():
        return open_file.absolute()
    notebook = numbered().get(number_of(stage))
    return notebook.path if notebook else None


def _shown(path: str) -> str:
    if path in catalogue():
        return path
    if Path(path).resolve().is_relative_to(homes.shared_folder().resolve()):
        return "a DataFrame"
    return relative(Path(path).expanduser(), top_folder())


class Session:
    """It carries over when the setup cell runs again."""

    def __init__(self, stage: str, namespace: dict[str, Any]) -> None:
        self.namespace = namespace
        self.orders = settings.Orders.given()
        self.stage = self.orders.stage if self.orders else stage
        self.draft = Draft(self.orders.notebook if self.orders else _notebook_file(stage))
        self.known = dict.fromkeys(name for name in (*TYPES, "out") if name in namespace)
        self.variables: dict[str, Any] = {}  # the parameters as the notebook sets them
        self.parameters: dict[str, Any] = {}  # with those that it inherits
        self.prepared: dict[str, Any] = {}  # the inputs of the notebooks before it
        self.checksums: dict[str, str] = {}
        self.needs: dict[str, str] = {}  # the fingerprint of each stage that it has loaded from
        self.sources: dict[str, Any] = {}  # the accounts of the data sets that it has read
        self.borrowed: dict[str, list[str]] = {}  # by tag, the notebook and checksum of others' cells that ran here
        self.is_batch = False
        self.is_interrupted = False  # in the running cell
        self.is_own_folder = False  # the folder was chosen for these inputs, not named by the user
        self.out = Path()  # where results are read and written; under the command, a scratch folder
        self.home = Path()  # where they end up
        self.setup_cell = ""
        self.last_cell: str | None = None  # the one that finished, for as long as nothing has changed

    @property
    def kind(self) -> str | None:
        """The main input that the notebook works on, by its own word or by that of those it needs."""
        role = self.draft.file.role
        earlier = numbered()
        while role.input not in MAIN_INPUTS and role.needs and role.needs[0] in earlier:
            role = earlier.pop(role.needs[0]).role
        return role.input if role.input in MAIN_INPUTS else None

    def set_up(self) -> None:
        if package_checksum() != basis.LOADED_PACKAGE:
            raise InputError("The package has changed since this kernel started. Restart the kernel.")
        self.setup_cell = self.draft.running()[0]
        self.notice_parameters(settle=True)

    def notice_parameters(self, settle: bool = False) -> None:
        """If one has changed, or to `settle` anew, find and show the folder and the inputs that they call for."""
        declared, injected = settings.parameter_cells(self.namespace)
        if self.orders:
            declared = self.draft.file.defaults()
        self.is_batch = bool(self.orders or injected)
        variables = settings.read_parameters(self.namespace, declared or self.known, injected)
        changed = first_difference(self.variables, variables)
        if changed:
            running = self.draft.running()[0]
            is_above_setup = running in self.draft.above(self.setup_cell)
            self._outdate(f"{changed} changed", but=[running] if is_above_setup else [running, self.setup_cell])
            self.checksums = {}
        if changed or settle:
            self._settle(variables)
            self._show_place()
            self.notice_inputs()

    def notice_inputs(self) -> str | None:
        """Look for a change in the files and the results that the notebook builds on, and return it."""
        before, self.checksums = self.checksums, inputs.checksums(self.parameters)
        records = read_records(self.out) if self.needs else {}
        cause = None
        if edited := first_difference(before, self.checksums):
            cause = f"the input `{edited}` changed"
        if rerun := basis.changed_need(self.needs, records):
            cause = f"the results of notebook {rerun} changed"
            self.needs = {}
        if cause:
            self._outdate(cause, but=[])
        return cause

    def _outdate(self, cause: str, but: list[str]) -> None:
        self.draft.outdate(cause, but)
        self.last_cell = None
        self.sources = {}

    def _settle(self, variables: dict[str, Any]) -> None:
        """Find the folder that these parameters call for."""
        if self.orders:
            self.out = self.orders.scratch
            self.home = self.orders.out
            self.prepared = self.orders.inputs
            self.parameters = variables
        else:
            place = settings.find_place(self.kind, variables)
            self.parameters = variables | settings.inherited(variables, place.prepared)
            if any(self.parameters.get(name) for name in MAIN_INPUTS) or place.earlier != place.out:
                place.note(self.kind, self.parameters)
            self._move_to(place)
        self.variables = variables
        self.namespace.update(
            {name: variables[name] for name in variables if not settings.is_table(self.namespace[name])}
        )

    def _move_to(self, place: settings.Place) -> None:
        self.out = self.home = place.out
        self.prepared = place.prepared
        self.is_own_folder = not place.is_given
        folder.make_ready(self.out, [file for files in inputs.input_files(self.parameters).values() for file in files])
        if inputs.own_paths(self.prepared) or inputs.own_paths(self.parameters):
            homes.keep_out_of_git(self.out)
        if place.earlier == place.out:
            return
        # The new folder starts from the results that this notebook builds on.
        roles = {number: file.role for number, file in numbered().items()}
        wanted = waits_for(number_of(self.stage), self.draft.file.role, roles)
        for number in wanted:  # the list grows by what each of them waits for
            wanted += [other for other in waits_for(number, roles[number], roles) if other not in wanted]
        if stages := [stage for stage in read_records(place.earlier) if number_of(stage) in wanted]:
            with folder.scratch_for(self.out, folder.WAIT_SECONDS) as scratch:
                results.carry_over(read_records(self.out).keys() - stages, self.out, scratch)
                results.carry_over(stages, place.earlier, scratch)
                results.put_in_place(scratch, self.out)

    def _show_place(self) -> None:
        kinds = [self.kind] if self.kind else MAIN_INPUTS
        paths = {name: own for name, own in inputs.named_paths(self.prepared).items() if name in kinds}
        paths |= inputs.named_paths(self.parameters)
        given = "; ".join(f"{name} = {', '.join(map(_shown, own))}" for name, own in paths.items()) or "none yet"
        place = relative(self.home, top_folder())
        display(Markdown(f"**Input:** {markdown_text(given)}. **Results folder:** {markdown_text(place)}."))

    def stale(self, stage: str, records: dict[str, Record]) -> str | None:
        """The earliest stage that must run before `stage` can be built on. The command has seen to that itself."""
        if self.orders:
            return stage if basis.superseded(stage, records) else None
        main = {name: value for name, value in self.prepared.items() if name in MAIN_INPUTS}
        return basis.first_stale(stage, records, self.out, inputs.portable(main, self.out))
