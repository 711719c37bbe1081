"""Rewrite the tables in docs/performance.md from the measurements in reports/."""

import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd

from benchmarks.peers import AREAS

PAGE, REPORTS = Path("docs/performance.md"), Path("reports")


def markdown(table: pd.DataFrame) -> str:
    rows = [table.columns, ["---"] * table.shape[1], *table.astype(object).fillna("").astype(str).to_numpy()]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def peers() -> str:
    table = pd.concat(pd.read_csv(REPORTS / f"benchmarks/{area}.csv") for area in AREAS)
    met = (table["ratio"] >= table["target"]) & table["quality_ok"].eq(True)
    table.insert(4, "met", met.map({True: "yes", False: "**no**"}).where(table["ratio"].notna(), "peer missing"))
    return markdown(table[["task", "peer", "ours_seconds", "peer_seconds", "ratio", "target", "met", "quality"]])


def notebooks() -> str:
    started = time.perf_counter()
    subprocess.run([sys.executable, "-m", "clusterwise", "--help"], check=True, capture_output=True)
    seconds = time.perf_counter() - started
    stages = json.loads((REPORTS / "sample/provenance.json").read_bytes())["stages"]
    table = pd.DataFrame([{"notebook": "seconds"} | {name: round(stage["seconds"]) for name, stage in stages.items()}])
    return f"{markdown(table)}\n\n`clusterwise --help` takes {seconds:.2f} s. This machine has {os.cpu_count()} cores."


if __name__ == "__main__":
    text = PAGE.read_text(encoding="utf-8")
    blocks = {"peers": peers(), "notebooks": notebooks(), "scale": markdown(pd.read_csv(REPORTS / "scale.csv"))}
    blocks["sales_scale"] = markdown(pd.read_csv(REPORTS / "benchmarks/sales_scale.csv"))
    for name, block in blocks.items():
        text = re.sub(rf"(?s)(<!-- {name} -->\n).*?(<!-- end -->)", rf"\g<1>{block}\n\g<2>", text)
    PAGE.write_text(text, encoding="utf-8")
