"""A results folder as a whole: its provenance, its report, and its figures in another style."""

import platform
from importlib.metadata import version
from pathlib import Path
from typing import Any

from clusterwise.errors import InputError
from clusterwise.files import write_json
from clusterwise.run import folder
from clusterwise.run.records import (
    FORMAT,
    PROVENANCE,
    Record,
    by_this_code,
    first_stale,
    read_provenance,
    read_records,
    write_record,
)

PACKAGES = (
    "clusterwise",
    "numpy",
    "pandas",
    "scipy",
    "scikit-learn",
    "scikit-fuzzy",
    "minisom",
    "matplotlib",
    "seaborn",
    "papermill",
    "holidays",
)


def versions() -> dict[str, str]:
    return {"python": platform.python_version()} | {name: version(name) for name in PACKAGES}


def _own_account(out: Path, records: dict[str, Record]) -> dict[str, Any]:
    """The study that notebooks run one by one add up to."""
    given = [item for record in records.values() for item in record["parameters"].items()]
    parameters = {name: value for name, value in given if value is not None and name != "load_model"}
    return {"study": read_provenance(out).get("study", out.resolve().name), "parameters": parameters}


def write_report(out: Path, about: dict[str, Any] | None = None) -> None:
    """Write the provenance and the report from the folder's records. `about` gives the study and its parameters."""
    from clusterwise.report import notebook_pages, pages

    records = read_records(out)
    current = {stage: record for stage, record in records.items() if not first_stale(stage, records)}
    files = {name for record in records.values() for name in record["files"]}
    notebooks = sorted(name for name in files if name.endswith(".ipynb") and (out / name).exists())
    notebook_html = [name.removesuffix(".ipynb") + ".html" for name in notebooks]
    folder.refuse_overwriting(out, notebook_html)
    provenance = {
        "format": FORMAT,
        "versions": versions(),
        **(about or _own_account(out, current)),
        "stages": {stage: {"seconds": record.get("seconds")} for stage, record in current.items()},
        "inputs": {name: entry for record in current.values() for name, entry in record["inputs"].items()},
        "files": sorted({*files, *notebook_html, *folder.REPORT_FILES}),
    }
    write_json(provenance, out / PROVENANCE)
    notebook_pages.write_pages([out / name for name in notebooks])
    notices = {
        "out_of_date": sorted(records.keys() - current.keys()),
        "other_code": sorted(current.keys() - by_this_code(current).keys()),
    }
    pages.write_pages(out, provenance, current, notices)


def carry_over(stages: list[str], out: Path, scratch: Path, settings: dict[str, Any]) -> None:
    """Bring finished stages into a scratch folder, with their figures and LaTeX tables in the style of `settings`."""
    from clusterwise.report import figures, latex

    style = settings.get("figure_style") or "thesis"
    svg = bool(settings.get("figure_svg"))
    look = {"figure_style": style, "figure_svg": svg}
    records = read_records(out)
    owned = folder.owned_files(out)
    for stage in stages:
        record = records[stage]
        # In format 1, only the provenance lists the executed notebooks.
        notebooks = [name for name in owned if name.startswith(f"notebooks/{stage[:2]}_") and name.endswith(".ipynb")]
        files = record["files"] + ([] if record["code"] else notebooks)
        if look.items() <= record["parameters"].items():
            folder.link(files, out, scratch)
            continue
        redone = [output for output in record["outputs"] if output["kind"] == "figure" or _has_rows(output)]
        drawn = {name for output in redone for name in output["files"] if name.startswith("figures/")}
        typeset = {f"tables/{output['name']}.tex" for output in redone if output["kind"] == "table"}
        folder.link(set(files) - drawn - typeset, out, scratch)
        for output in redone:
            if output["kind"] == "table":
                latex.write_table(output["name"], output["content"], scratch, style)
            else:
                with figures.font_advice(print):
                    new = figures.draw(output["name"], output["content"], scratch, style, svg)
                output["files"] = sorted(set(output["files"]) - drawn | set(new))
        write_record(record | {"files": set(files) - drawn, "parameters": record["parameters"] | look}, stage, scratch)


def _has_rows(output: dict[str, Any]) -> bool:
    return output["kind"] == "table" and "rows" in output["content"]


def restyle(out: Path, settings: dict[str, Any]) -> None:
    """Redraw a finished run's figures from what it kept of them."""
    provenance = read_provenance(out)
    records = read_records(out)
    if not (provenance.get("parameters") is not None and records):
        raise InputError(f"{out}: no finished run with its data folder is there. Use clusterwise run first.")
    if len(by_this_code(records)) < len(records):
        print("These results are out of date: the package has changed since. They are redrawn, not recomputed.")
    with folder.locked(out), folder.scratch_folder(out / ".clusterwise-run") as scratch:
        carry_over(list(records), out, scratch, settings)
        folder.publish(scratch, out)
        about = {key: provenance[key] for key in ("study", "versions")}
        write_report(out, about | {"parameters": provenance["parameters"] | settings})
