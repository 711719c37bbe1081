"""From a notebook's draft to the results folder, provided that all of the draft rests on the same things."""

from pathlib import Path
from types import ModuleType

from clusterwise.errors import InputError
from clusterwise.files import checksum, digest
from clusterwise.parameters import FIGURE_SETTINGS
from clusterwise.report.records import Record, contents, new_record, read_records, write_record
from clusterwise.run import basis, folder, homes, inputs, results
from clusterwise.run.draft import Cell, Output, new_place
from clusterwise.run.inputs import first_difference
from clusterwise.run.session import Session


def _refusal(cause: str) -> InputError:
    return InputError(
        f"Not every cell has run since {cause}, so the results folder stays as it was. Set parameters in the first "
        "cell, and run all cells. If you have removed a cell, save the notebook first."
    )


def _write_record(session: Session, target: Path) -> Record:
    """Put the draft's files and its record in `target`."""
    parameters = inputs.portable(session.parameters, session.home)
    modules = inputs.estimator_modules(parameters)
    for value in session.namespace.values():  # a cell may have imported a model from any package
        if isinstance(value, ModuleType | type):
            modules.append(value.__module__ if isinstance(value, type) else value.__name__)
    record = new_record(
        parameters=parameters,
        checksums=session.checksums,
        needs=session.needs,
        borrowed=session.borrowed,
        inputs=inputs.accounts_of(inputs.sources(session.parameters)) | session.sources,
        notebook=session.draft.code_checksum(),
        code=basis.code_checksum(),
        versions=basis.versions(modules),
        section=session.draft.file.role.section,
        outputs=session.draft.write_outputs(target),
    )
    handed_on = [checksum(target / output["files"][0]) for output in record["outputs"] if output["kind"] == "data"]
    settings = {name: value for name, value in parameters.items() if name not in FIGURE_SETTINGS}
    fingerprint = digest([sorted(handed_on), contents("number", record), settings, session.checksums, session.needs])
    write_record(record | {"fingerprint": fingerprint}, session.stage, target)
    return record


def _adopt_skipped(session: Session, records: dict[str, Record], above: list[str]) -> None:
    """Keep the earlier results of cells that have not run in this kernel, unless they rest on something else."""
    draft = session.draft
    earlier = records[session.stage]
    waiting = set(draft.order()) - draft.cells.keys()
    made = draft.outputs()
    skipped = [old for old in earlier["outputs"] if old["cell"] in waiting and (old["kind"], old["name"]) not in made]
    changed = first_difference(earlier["parameters"], inputs.portable(session.parameters, session.home))
    if changed or session.stale(session.stage, records):
        if any(old["cell"] in above for old in skipped):
            raise _refusal(f"{changed or 'the input or the package'} changed")
        return
    for old in skipped:
        place = new_place(session.out)
        folder.link(old["files"], session.out, place)
        cell = draft.cells.setdefault(old["cell"], Cell(draft.file.cells[old["cell"]]))
        cell.outputs[old["kind"], old["name"]] = Output(old["content"], place)
        session.needs = earlier["needs"] | session.needs
        session.sources = earlier["inputs"] | session.sources
        session.borrowed = earlier["borrowed"] | session.borrowed


def _read_otherwise(record: Record, other: Record) -> bool:
    """Whether two stages read different files for the same parameter, which one folder must not mix."""
    paths = inputs.named_paths(record["parameters"]), inputs.named_paths(other["parameters"])
    return bool(first_difference(*paths) or first_difference(record["checksums"], other["checksums"]))


def publish(session: Session, last_cell: str) -> Record:
    """Replace the stage's results with the draft's. Cells below `last_cell` count only if they are up to date."""
    if session.orders:  # the command publishes, when all its notebooks have succeeded
        return _write_record(session, session.out)
    draft = session.draft
    if cause := session.notice_inputs():
        raise _refusal(cause)
    above = [cell for cell in draft.above(last_cell) if cell not in draft.above(session.setup_cell)]
    for cell in above:
        if cell in draft.cells and draft.cells[cell].outdated_by:
            raise _refusal(draft.cells[cell].outdated_by)
    with folder.scratch_for(session.out, folder.WAIT_SECONDS) as scratch:
        if session.is_own_folder and not homes.belongs(session.out, session.parameters):
            raise _refusal(f"other inputs took {session.out}")
        records = read_records(session.out)
        if session.stage in records and not session.is_batch:
            _adopt_skipped(session, records, above)
        record = _write_record(session, scratch)
        others = [stage for stage in records if stage != session.stage and not stage.startswith(f"{session.stage}_")]
        results.carry_over(others, session.out, scratch)
        for stage in others:
            if _read_otherwise(record, records[stage]):
                write_record(records[stage] | {"stale": True}, stage, scratch)
        try:
            results.put_in_place(scratch, session.out)
        except OSError as error:
            raise InputError(" ".join([f"{error}.", *getattr(error, "__notes__", [])])) from None
    return record
