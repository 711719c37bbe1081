"""The real notebooks in a live kernel: a student's own entries, and cells run again in random order."""

import random

import pandas as pd
import pytest

from clusterwise.run.project import read_notebook
from tests.kernel import Live, snapshot
from tests.manual import cell_entries, examples
from tests.planted import run, write_inputs

CHAINS = [("01", "02", "03", "04", "05", "05a"), ("06", "07", "08", "08a", "11"), ("09", "10", "10a")]
SHOWN_IN = {
    "04": ["load_scores", "load_tests"],
    "05a": ["ahead_scores", "ahead_tests"],
    "07": ["segment_scores"],
    "10a": ["sales_ahead_scores"],
}
RERUN_CELLS = 8


def with_the_manuals_additions(kernel, number):
    if number in cell_entries():
        name, import_line, entry = cell_entries()[number]
        (cell,) = [cell for cell in kernel.cells if f"\n{name} = {{" in f"\n{cell.source}"]
        cell.source = f"{import_line}\n{cell.source}".replace(f"\n{name} = {{", f"\n{name} = {{{entry},")
    if number == "01":
        kernel.cells[-1].source = examples("python")[0] + kernel.cells[-1].source


def results(out):
    """What a reader sees, apart from the times."""
    tables = {path.name: pd.read_csv(path) for path in out.glob("tables/*.csv")}
    scores = {name: table.drop(columns=table.filter(like="seconds")).to_csv() for name, table in tables.items()}
    answers = [line for line in (out / "README.md").read_text(encoding="utf-8").splitlines() if line.startswith("- **")]
    return scores, sorted(snapshot(out)), [answer.split("**")[1] for answer in answers]


@pytest.mark.parametrize("chain", CHAINS, ids=["load", "meters", "sales"])
def test_own_entries_reach_the_results_and_random_reruns_change_nothing(chain, tmp_path):
    assert run("init", tmp_path) == 0
    study = write_inputs(tmp_path)
    out = tmp_path / "reports" / {"01": "load", "06": "meters", "09": "sales"}[chain[0]]
    with Live(tmp_path / "notebooks") as kernel:
        for number in chain:
            path = next(tmp_path.glob(f"notebooks/{number}_*.ipynb"))
            kernel.send("%reset -f")
            kernel.open(path, **{name: study[name] for name in read_notebook(path).defaults() if name in study})
            with_the_manuals_additions(kernel, number)
            ran = kernel.run_to_the_end()
            first = results(out)
            for name in SHOWN_IN.get(number, []):
                assert "mine," in first[0][f"{name}.csv"]
            # The parameter cell would undo the setup cell's work, as in any notebook.
            again = random.Random(number).choices(ran[1:-1], k=RERUN_CELLS)
            for cells in (again, ran[-1:], again[:2], ran[-1:]):
                assert kernel.run(cells) in (None, ["The notebook ends here."]), (number, cells)
            assert results(out) == first, number
    assert (out / "figures/load_histogram.pdf").exists() == ("01" in chain)
