"""How new results take the place of old ones, so that a folder is consistent at whatever moment a run stops."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from clusterwise.errors import InputError
from clusterwise.files import write_json
from clusterwise.run.records import (
    FORMAT,
    PROVENANCE,
    new_record,
    read_provenance,
    read_records,
    record_file,
    write_record,
)

CACHE = ".clusterwise-cache"  # what an interrupted notebook can resume from
PAGES = ("README.md", "index.html")
REPORT_FILES = (*PAGES, "numbers.json", "numbers.tex", "tables/scorecard.csv", "tables/scorecard.tex", PROVENANCE)
_NOTICE = "These results are out of date: a run was stopped while it replaced them. Run it again.\n"


def files_in(folder: Path) -> list[str]:
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())


def _inside(out: Path, names: Iterable[str]) -> set[str]:
    return {name for name in names if (out / name).resolve().is_relative_to(out.resolve())}


def owned_files(out: Path) -> set[str]:
    """The files in `out` that we wrote, and may therefore replace or remove."""
    lists = [read_provenance(out), *read_records(out).values()]
    return _inside(out, (name for record in lists for name in record.get("files", [])))


def refuse_overwriting(out: Path, names: Iterable[str], inputs: Iterable[Path] = ()) -> None:
    owned = owned_files(out)
    for name in names:
        if (out / name).exists() and name not in owned:
            raise InputError(
                f"{out / name}: not written by clusterwise, and in the way. Move it, or choose another --out."
            )
    ours = {(out / name).resolve() for name in owned}
    for path in inputs:
        if path.resolve() in ours:
            raise InputError(f"{path}: an input, and also a result that this run would replace. Choose another --out.")


@contextmanager
def locked(out: Path, seconds: float = 0) -> Iterator[None]:
    """Keep other runs out of the folder, after waiting `seconds` for one that is there."""
    out.mkdir(parents=True, exist_ok=True)
    lock = FileLock(out / ".clusterwise-lock")
    try:
        lock.acquire(seconds)
    except Timeout:
        raise InputError(f"{out}: another run is writing there. Wait for it, or choose another --out.") from None
    try:
        yield
    finally:
        lock.release()


@contextmanager
def scratch_folder(path: Path) -> Iterator[Path]:
    """An empty folder for a while. Its name starts with .clusterwise, so whatever is there is ours."""
    shutil.rmtree(path, ignore_errors=True)
    path.mkdir(parents=True)
    try:
        yield path
    finally:
        shutil.rmtree(path, ignore_errors=True)


def link(names: Iterable[str], source: Path, target: Path) -> None:
    """Carry files over without copying their contents, where the file system allows."""
    for name in sorted(_inside(source, names)):
        if not (source / name).is_file():
            continue  # the user has removed it
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        (target / name).unlink(missing_ok=True)
        try:
            os.link(source / name, target / name)
        except OSError:
            shutil.copy2(source / name, target / name)


def remove(names: Iterable[str], out: Path) -> None:
    for name in _inside(out, names):
        (out / name).unlink(missing_ok=True)
        with suppress(OSError):
            (out / name).parent.rmdir()


def publish(source: Path, out: Path, dropped: Iterable[str] = ()) -> None:
    """Move the stages recorded in `source` into `out`, and remove the stages `dropped`. A new report must follow.

    First the report and the records say that they are out of date. Then the files move, and the true records go last.
    """
    new = read_records(source)
    old = read_records(out)
    replaced = {*new, *dropped}
    arriving = {name for record in new.values() for name in record["files"]}
    staying = {name for stage, record in old.items() if stage not in replaced for name in record["files"]}
    refuse_overwriting(out, [*arriving, *REPORT_FILES])

    owned = owned_files(out)
    marked = {"format": FORMAT, "stages": {}, "files": sorted({*owned, *arriving, *REPORT_FILES})}
    write_json(read_provenance(out) | marked, out / PROVENANCE)
    for page in PAGES:
        (out / page).write_text(_NOTICE, encoding="utf-8")
    for stage in replaced:
        write_record(new_record(stale=True), stage, out)

    records = {record_file(stage) for stage in replaced}
    remove(owned - staying - arriving - records - {*PAGES, PROVENANCE}, out)
    for name in sorted(arriving - records) + sorted(arriving & records):
        if (source / name).exists():
            (out / name).parent.mkdir(parents=True, exist_ok=True)
            (source / name).replace(out / name)
    remove(records - arriving, out)
