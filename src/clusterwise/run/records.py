"""What each stage recorded in a results folder, and whether that still holds.

A stage is a notebook's number, or 03_<model>. Its record lists its `outputs`: findings, numbers, claims, tables,
figures, pages and data, each with the cell that made it and its files.
"""

import json
from pathlib import Path
from typing import Any

from clusterwise.errors import InputError
from clusterwise.files import code_checksum, write_json

FORMAT = 2
PROVENANCE = "provenance.json"
Record = dict[str, Any]


def record_file(stage: str) -> str:
    return f"data/records/{stage}.json"


def _read(path: Path) -> Record:
    try:
        content = json.loads(path.read_bytes())
        newer = content["format"] > FORMAT
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{path}: not a record of a clusterwise run. Choose another folder with --out.") from None
    if newer:
        raise InputError(f"{path}: written in format {content['format']}. Upgrade clusterwise to read it.")
    return content


def _from_format1(old: Record) -> Record:
    """Format 1 kept a mapping for each kind of output, and findings without their questions."""
    contents = {kind: old[f"{kind}s"] for kind in ("number", "claim", "figure", "table")}
    contents["finding"] = {text: {"text": "", "see": []} for text in old["findings"]}
    outputs = []
    for kind, named in contents.items():
        for name, content in named.items():
            files = [file for file in old["files"] if file.rpartition(".")[0].endswith(f"{kind}s/{name}")]
            outputs.append({"kind": kind, "name": name, "content": content, "cell": None, "files": files})
    kept = {key: old[key] for key in ("needs", "inputs", "fingerprint", "files")}
    return new_record(**kept, outputs=outputs, code=None)


def new_record(**fields: Any) -> Record:
    empty: Record = {"parameters": {}, "needs": {}, "inputs": {}, "fingerprint": None, "outputs": [], "files": []}
    return {"format": FORMAT, "code": code_checksum()} | empty | fields


def read_records(out: Path) -> dict[str, Record]:
    records = {path.stem: _read(path) for path in sorted(out.glob(record_file("[!.]*")))}
    return {stage: _from_format1(record) if record["format"] == 1 else record for stage, record in records.items()}


def write_record(record: Record, stage: str, folder: Path) -> None:
    """Save a record, listing its outputs' files and itself among its files."""
    files = {record_file(stage), *record["files"], *(file for output in record["outputs"] for file in output["files"])}
    write_json(record | {"files": sorted(files)}, folder / record_file(stage))


def read_provenance(out: Path) -> Record:
    return _read(out / PROVENANCE) if (out / PROVENANCE).is_file() else {}


def contents(kind: str, *records: Record) -> dict[str, Any]:
    """The records' outputs of one kind, by name."""
    outputs = [output for record in records for output in record["outputs"]]
    return {output["name"]: output["content"] for output in outputs if output["kind"] == kind}


def first_stale(stage: str, records: dict[str, Record]) -> str | None:
    """The earliest stage that must be run before `stage`'s results can be trusted, if any."""
    if stage not in records or records[stage].get("stale"):
        return stage
    for earlier, fingerprint in records[stage]["needs"].items():
        if stale := first_stale(earlier, records):
            return stale
        if records[earlier]["fingerprint"] != fingerprint:
            return stage
    return None


def by_this_code(records: dict[str, Record]) -> dict[str, Record]:
    """The records that the package made as it is now."""
    return {stage: record for stage, record in records.items() if record["code"] == code_checksum()}
