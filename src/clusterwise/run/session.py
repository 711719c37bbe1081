"""A notebook's life in one kernel: its parameters, its draft, and the moments at which results are published."""

import os
from pathlib import Path
from typing import Any

from IPython import get_ipython
from threadpoolctl import threadpool_limits

from clusterwise.errors import InputError
from clusterwise.files import top_folder
from clusterwise.run import folder, settings
from clusterwise.run.draft import Draft
from clusterwise.run.notebook_files import declared, numbered
from clusterwise.run.paths import own_files, portable
from clusterwise.run.records import Record, read_records, write_record
from clusterwise.run.results import write_report
from clusterwise.run.study import stages_before
from clusterwise.work import ONE_THREAD

_COMMON_DEFAULTS = {"seed": 0, "figure_style": "thesis", "figure_svg": False, "out": None}
_WAIT_SECONDS = 60  # for other notebooks of a papermill batch that finish at the same moment


def _notebook_file(stage: str) -> Path | None:
    """The file open in JupyterLab, else the project's notebook with the stage's number."""
    open_file = Path(Path(os.environ.get("JPY_SESSION_NAME", "")).name)
    if open_file.suffix == ".ipynb" and open_file.is_file() and not settings.study_folder():
        return open_file.absolute()
    return numbered().get(stage.split("_")[0])


class Session:
    """Made anew each time that the setup cell runs. The draft carries over while the stage and folder stay."""

    current: "Session | None" = None

    def __init__(self, stage: str, namespace: dict[str, Any]) -> None:
        # Processes share out the work. One thread each also keeps sums independent of the number of cores.
        os.environ.update(ONE_THREAD)
        threadpool_limits(1)
        stage = os.environ.get("CLUSTERWISE_STAGE", stage)
        notebook = _notebook_file(stage)
        self.namespace = namespace
        self.defaults = _COMMON_DEFAULTS | (declared(notebook) if notebook else {})
        self.alone = settings.study_folder() is None
        self._read_parameters()
        self.out, earlier_folder = settings.results_folders(stage, self.parameters)
        self.lasting_folder = settings.study_folder() or self.out
        self.shown_folder = Path(os.path.relpath(self.out, top_folder())).as_posix()
        if self.alone:
            folder.refuse_overwriting(self.out, folder.REPORT_FILES, own_files(self.parameters))
        if earlier_folder != self.out:
            self._copy_stages(stages_before(stage), earlier_folder)

        previous = Session.current
        self.draft: Draft
        if get_ipython() and previous and (previous.draft.stage, previous.out) == (stage, self.out):
            self.draft = previous.draft
        else:
            self.draft = Draft(stage, self.out, notebook)
        self.draft.this_pass.clear()
        self._note_parameters()
        if get_ipython():
            get_ipython().events.register("post_run_cell", _after_cell)
        Session.current = self

    def _read_parameters(self) -> None:
        self.parameters = settings.checked_parameters(self.namespace, self.defaults)
        self.parameters |= settings.inherited(self.parameters)
        self.namespace.update(self.parameters)
        self._as_read = repr(self.parameters)

    def _note_parameters(self) -> None:
        given = portable(self.parameters, self.lasting_folder)
        names = [name for name in self.parameters if name not in ("out", "scheduler")]
        self.draft.rests_on("parameters", {name: given.get(name) for name in names})

    def check_again(self) -> None:
        """A parameter that a later cell has changed is checked and recorded like the others."""
        if repr({name: self.namespace.get(name) for name in self.parameters}) == self._as_read:
            return
        self._read_parameters()
        if settings.results_folders(self.draft.stage, self.parameters)[0] != self.out:
            self._as_read = ""
            raise InputError("The input or `out` has changed. Run all cells from the parameter cell down.")
        self._note_parameters()

    def _copy_stages(self, stages: list[str], source: Path) -> None:
        """Start a new folder from the results that this notebook builds on."""
        records = [record for stage, record in read_records(source).items() if stage in stages]
        if records:
            with (
                folder.locked(self.out, _WAIT_SECONDS),
                folder.scratch_folder(self.out / ".clusterwise-run") as scratch,
            ):
                folder.link([file for record in records for file in record["files"]], source, scratch)
                folder.publish(scratch, self.out)
                write_report(self.out)

    def publish(self, early: bool = False) -> Record:
        """Replace the stage's results with the draft's."""
        self.check_again()
        draft = self.draft
        draft.accept()
        if not self.alone:  # the command publishes, when all its notebooks have succeeded
            return draft.assemble(self.out)
        with folder.locked(self.out, _WAIT_SECONDS), folder.scratch_folder(self.out / ".clusterwise-run") as scratch:
            records = read_records(self.out)
            if draft.stage in records:
                draft.adopt_skipped(records[draft.stage], whole_pass=early or bool(settings.injected(self.namespace)))
            record = draft.assemble(scratch)
            for stage, other in records.items():
                if stage != draft.stage and _read_other_sales(record, other):
                    write_record(other | {"stale": True}, stage, self.out)
            folder.publish(scratch, self.out, [stage for stage in records if stage.startswith(f"{draft.stage}_")])
            write_report(self.out)
        if not self.parameters.get("out"):
            settings.note_latest(draft.stage, self.out, self.parameters)
        return record


def _read_other_sales(record: Record, other: Record) -> bool:
    """Notebooks 09 and 10 each read the sales, and one folder must not mix two tables."""
    return "sales" in record["parameters"] and "sales" in other["parameters"] and record["inputs"] != other["inputs"]


def _after_cell(result: Any) -> None:
    session = Session.current
    if session is None or result is None:
        return
    draft = session.draft
    try:
        if result.success:
            cell = draft.accept()
            if draft.pending and draft.finished and cell not in draft.finished:  # it was added after the last cell
                session.publish()
    finally:
        draft.pending = {}
