"""Notebooks in a live kernel: cells that run again, out of order, or are interrupted."""

import json
import random

import pytest

from tests.kernel import Live, snapshot
from tests.run.toy import make_project


@pytest.fixture(scope="module", params=[True, False], ids=["with cell ids", "without"])
def kernel(request, tmp_path_factory):
    with Live(tmp_path_factory.mktemp("kernel"), cell_ids=request.param) as live:
        yield live


@pytest.fixture
def top(tmp_path):
    return make_project(tmp_path)


@pytest.fixture
def notebook(kernel, top):
    """Opens a notebook with empty variables and no draft, as after a restart."""

    def opened(number, **parameters):
        kernel.send(f"%reset -f\n%cd {top / 'notebooks'}")
        kernel.send("from clusterwise.run.session import Session\nSession.current = None")
        return kernel.open(next(top.glob(f"notebooks/{number}_*")), **parameters)

    return opened


@pytest.fixture
def finished(notebook):
    assert notebook("06", meters="home.csv").run() is None
    live = notebook("07")
    assert live.run() is None
    return live


def report(top, name="home"):
    return (top / f"reports/{name}/README.md").read_text(encoding="utf-8")


def test_own_input_gets_its_own_folder_and_the_next_notebook_finds_it(finished, top):
    assert [path.name for path in top.glob("reports/[!.]*")] == ["home"]
    assert "**How large?** 20 bytes." in report(top)


def test_cells_in_any_order_leave_what_one_pass_does(finished, top):
    clean = snapshot(top / "reports/home")
    for number in [5, 5, 1, 5, *random.Random(0).choices(range(6), k=10), 4, 2, 5]:
        assert finished.run([number]) is None
        assert snapshot(top / "reports/home") == clean


def test_a_file_written_by_a_cell_outlasts_the_finish(notebook, top):
    assert notebook("06", meters="home.csv").run([0, 1, 2, 3, 4, 4, 3, 1, 3, 4]) is None
    assert (top / "reports/home/data/copy.csv").read_text() == "0123456789"


def test_after_a_restart_the_last_cell_alone_loses_nothing(finished, notebook, top):
    clean = snapshot(top / "reports/home")
    assert notebook("07").run([0, 1, 5]) is None
    assert snapshot(top / "reports/home") == clean


def test_an_interrupted_cell_loses_nothing(finished, top):
    clean = snapshot(top / "reports/home")
    (top / "notebooks/slow").touch()
    outputs = finished.send(finished.cells[2].source, finished.cells[2].id, interrupt_on="waiting")
    assert outputs[-1]["ename"] == "KeyboardInterrupt"
    finished.send(f"1 / 0\n{finished.cells[3].source}", finished.cells[3].id)  # it fails before it has made anything
    assert finished.run([5]) is None and snapshot(top / "reports/home") == clean


def test_a_changed_parameter_updates_what_follows_and_marks_the_rest(finished, notebook, top):
    assert notebook("08").run() is None and "20 by interval" in report(top)
    live = notebook("07")
    assert live.run() is None and "Out of date" not in report(top)
    live.cells[0].source += "\nmeters_clusters = 3"
    before = snapshot(top / "reports/home")
    assert "has not run since meters_clusters changed" in live.run([0, 1, 5])[0]
    assert snapshot(top / "reports/home") == before
    assert live.run() is None
    assert "30 bytes" in report(top) and "20 b" not in report(top) and "Out of date" in report(top)
    assert not (top / "reports/home/tables/pair.csv").exists()


def test_an_edited_cell_replaces_its_finding_in_place(finished, top):
    finished.cells[2].source = finished.cells[2].source.replace("} bytes.", "} octets.")
    assert finished.run([2, 5]) is None
    assert "bytes" not in report(top) and report(top).index("octets") < report(top).index("How many?")


def test_a_cell_added_at_the_end_reaches_the_report_until_it_is_deleted(finished, top):
    finished.send('nb.finding("And mine?", "Yes.")', "added")
    assert "And mine?" in report(top)
    if finished.cell_ids:
        finished.send("nb.finish()", "last", deletedCells=["added"])
        assert "And mine?" not in report(top)


def test_own_contracts_stay_out_of_the_samples_folder(notebook, top):
    assert notebook("06").run() is None and notebook("07").run() is None
    sample = snapshot(top / "reports/sample")
    (top / "offers.yml").touch()
    assert notebook("08", contracts="offers.yml").run() is None
    assert snapshot(top / "reports/sample") == sample
    assert "What is left?" in report(top, "offers") and "How large?" in report(top, "offers")


@pytest.mark.parametrize(
    ("number", "parameters", "message"),
    [
        ("08", {"spot_averaging": "daily"}, "spot_averaging: Input should be 'interval', 'day' or 'month'"),
        ("07", {}, "Run notebook 06 first"),
        ("06", {"meters": "nowhere.csv"}, "nowhere.csv is not a file"),
        ("07", {"meters_clusterers": {"x": {"class": "pathlib.Path"}}}, "estimator is needed"),
    ],
)
def test_bad_input_shows_one_line(notebook, number, parameters, message):
    (line,) = notebook(number, **parameters).run()
    assert message in line and "\n" not in line


def test_a_misspelt_papermill_parameter_is_refused(notebook):
    live = notebook("08")
    live.run([0])
    live.send('# Parameters\nspot_averging = "day"')
    assert "Did you mean 'spot_averaging'?" in live.run([1])[0]


def test_stop_finishes_and_ends_the_run(finished, notebook, top):
    assert notebook("08", spot_averaging="month").run() == ["The notebook ends here."]
    assert "Is there more?" in report(top) and "What is left?" not in report(top)


def test_a_progress_bar_shows_and_leaves_nothing(finished):
    outputs = finished.send('for _ in progress(range(3), "steps"): pass')
    assert "steps" in outputs[0]["data"]["text/plain"] and outputs[-1]["data"] == {}
    assert len({output["transient"]["display_id"] for output in outputs}) == 1


def test_an_interrupted_loop_resumes_unless_its_code_has_changed(finished):
    finished.send("calls = []")
    cell = 'nb.remember("a", lambda: calls.append(1) or pd.DataFrame({"x": [1]}))\n1 / 0'
    for source in (cell, cell, cell.replace("[1]", "[2]")):
        finished.send(source, "loop")
    assert finished.send("print(len(calls))")[0]["text"] == "2\n"


def test_provenance_names_no_machine_path(finished, top):
    provenance = json.loads((top / "reports/home/provenance.json").read_text())
    assert provenance["parameters"]["meters"] == "./../../home.csv" and str(top) not in json.dumps(provenance)


def test_a_notebook_of_the_first_release_gets_the_upgrade_step(tmp_path):
    with Live(tmp_path) as live:
        old = 'from clusterwise.gone import name\nnb = Notebook("01", out, figure_style, figure_svg)'
        (line,) = live.send(old)[-1]["traceback"]
    assert "clusterwise init" in line and "0.1.0" in line
