"""A run's report: its questions and answers, the replication scorecard, and the headline numbers."""

import base64
import re
from pathlib import Path
from typing import Any

import pandas as pd

from clusterwise.files import published, write_json
from clusterwise.report import latex, tables
from clusterwise.report.records import Record, contents
from clusterwise.report.templating import template

READING = "How the input was read"  # the section that comes last
VERDICTS = {True: "holds", False: "does not hold", None: "cannot be tested here"}


def _inputs_behind(stage: str, records: dict[str, Record]) -> list[str]:
    earlier = [name for needed in records[stage]["needs"] for name in _inputs_behind(needed, records)]
    return list(dict.fromkeys([*earlier, *records[stage]["inputs"]]))


def scorecard(records: dict[str, Record]) -> pd.DataFrame:
    """Every published claim, with our figure and verdict where this run's notebooks reached one."""
    tested = {
        name: {
            "ours": ours["ours"],
            "verdict": VERDICTS[ours["holds"]],
            "data": ", ".join(_inputs_behind(stage, records)),
        }
        for stage, record in records.items()
        for name, ours in contents("claim", record).items()
    }
    untested = {"ours": "", "verdict": VERDICTS[None], "data": ""}
    rows = [claim | tested.get(name, untested) for name, claim in published()["claims"].items()]
    return pd.DataFrame(rows, columns=["claim", "verdict", "published", "ours", "data", "source"])


def _exhibits(record: Record) -> list[dict[str, Any]]:
    """A notebook's figures and tables, in its own order."""
    outputs = [output for output in record["outputs"] if output["kind"] in ("figure", "table")]
    return [output["content"] | {"is": output["kind"], "name": output["name"]} for output in outputs]


def _part(title: str, records: list[Record]) -> dict[str, Any]:
    """Its questions, each with the exhibits that it is the first to name; and the exhibits that none names."""
    every = [exhibit for record in records for exhibit in _exhibits(record)]
    unplaced = list(every)
    questions = []
    for record in records:
        for question, answer in contents("finding", record).items():
            named = [exhibit for name in answer["see"] for exhibit in every if exhibit["name"] == name]
            own = [exhibit for exhibit in named if exhibit in unplaced]
            unplaced = [exhibit for exhibit in unplaced if exhibit not in own]
            questions.append(answer | {"question": question, "links": named, "exhibits": own})
    anchor = re.sub("[^a-z]+", "-", title.lower())
    return {"title": title, "anchor": anchor, "questions": questions, "more": unplaced}


def _parts(records: dict[str, Record]) -> list[dict[str, Any]]:
    sections: dict[str, list[Record]] = {}
    for record in records.values():
        sections.setdefault(record["section"], []).append(record)
    parts = [_part(title, sections[title]) for title in sorted(sections, key=lambda title: title == READING)]
    parts = [part for part in parts if part["questions"] or part["more"]]
    for kind in ("figure", "table"):
        exhibits = [
            exhibit
            for part in parts
            for group in [*(question["exhibits"] for question in part["questions"]), part["more"]]
            for exhibit in group
            if exhibit["is"] == kind
        ]
        for number, exhibit in enumerate(exhibits, 1):
            exhibit["title"] = f"{kind.capitalize()} {number}"
    return parts


def write_pages(out: Path, provenance: Record, records: dict[str, Record], notices: list[str]) -> None:
    numbers = contents("number", *records.values())
    write_json(numbers, out / "numbers.json")
    latex.write_macros(numbers, out / "numbers.tex")
    claims = scorecard(records)
    tables.write_csv(claims, out / "tables/scorecard.csv")
    tested = tables.preview(claims.loc[claims["ours"] != "", ["claim", "verdict", "published", "ours"]])
    style = provenance["parameters"].get("figure_style") or "thesis"
    latex.write_table("scorecard", tested | {"caption": "The published claims, and our verdicts."}, out, style)

    def embedded(name: str) -> str:
        path = out / f"figures/{name}.png"
        return base64.b64encode(path.read_bytes()).decode() if path.exists() else ""

    parts = _parts(records)
    files = {name for record in records.values() for name in record["files"] if (out / name).exists()}
    customers = [name for name in files if name.startswith("customers/") and name != "customers/index.html"]
    content = {
        "run": provenance,
        "parts": parts,
        "answered": [part for part in parts if part["title"] != READING and part["questions"]],
        "warnings": [question for part in parts for question in part["questions"] if question.get("attention")],
        "scorecard": tested,
        "notebooks": sorted(name.removesuffix(".ipynb") for name in files if name.endswith(".ipynb")),
        "customers": len(customers),
        "only_customer": (out / customers[0]).read_text(encoding="utf-8") if len(customers) == 1 else "",
        "credits": dict.fromkeys((entry["credit"], entry["terms"]) for entry in provenance["inputs"].values()),
        "citations": published()["citations"],
        "embedded": embedded,
        "notices": notices,
    }
    for page in ("README.md", "index.html"):
        (out / page).write_text(template(page).render(content), encoding="utf-8")
