"""The command on a toy project: failures, partial runs, kills, restyling, verification, sweeps, further notebooks."""

import json
import re
import shutil
from pathlib import Path

import pandas as pd
import pytest
from PIL import Image

from clusterwise.run import records
from tests.kernel import snapshot
from tests.planted import run
from tests.run.toy import SETUP, make_project, write_notebook

HOME = {"meters": "home.csv"}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    """Run from a folder of its own, beside a broken kernel, with two further notebooks."""
    top = make_project(tmp_path_factory.mktemp("toy"))
    (top / "kernels/python3").mkdir(parents=True)
    (top / "kernels/python3/kernel.json").write_text('{"argv": ["false"], "language": "python"}')
    mine = "nb.finding(\"Mine?\", f\"{nb.load('scaled', '07')['value'] + extra}.\")\nnb.finish()"
    write_notebook(top / "notebooks/20_mine.ipynb", "extra = 0", SETUP.format("12"), mine)
    write_notebook(top / "notebooks/21_on_load.ipynb", "", SETUP.format("21"), 'nb.load("load", "01")')
    shutil.copy(top / "notebooks/07_scale.ipynb", top / "notebooks/07_scale-Copy1.ipynb")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(top)
        patch.setenv("JUPYTER_PATH", str(top))
        patch.setenv("CLUSTERWISE_JOBS", "2")
        assert run("run", **HOME, extra=5) == 0
    return top


@pytest.fixture
def out(finished, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(finished, tmp_path / "moved"))
    return tmp_path / "moved/reports/home"


def text(path):
    return path.read_text(encoding="utf-8")


def test_a_further_notebook_runs_with_its_own_parameter_and_is_in_the_report(out):
    assert "**Mine?** 25." in text(out / "README.md") and 'href="notebooks/20_mine.html"' in text(out / "index.html")
    assert [path.stem for path in sorted(out.glob("notebooks/*.ipynb"))] == [
        "06_read",
        "07_scale",
        "08_last",
        "20_mine",
    ]


def test_a_notebook_that_shares_out_nothing_gets_one_worker(out):
    assert json.loads(text(out / "numbers.json"))["jobs"] == 1


def test_notebook_pages_draw_formulas_and_have_only_live_links(out):
    page = text(out / "notebooks/07_scale.html")
    assert "<msubsup>" in page and "<script" not in page and "data:image/png" in page
    assert re.findall('href="([^"]+)"', page) == ["../index.html", "07_scale.ipynb", "06_read.html"]


@pytest.mark.parametrize(
    ("name", "source", "message"),
    [
        ("07_other", "", "have the same number"),
        ("07_scale", 'nb = Notebook("07", out, figure_style, figure_svg)', "clusterwise init"),
    ],
)
def test_notebooks_that_cannot_run_are_refused_first(out, capsys, name, source, message):
    write_notebook(Path(f"notebooks/{name}.ipynb"), "", source)
    assert run("run", **HOME) == 1
    said = capsys.readouterr()
    assert message in said.err and len(said.err.splitlines()) == 1 and not said.out


def test_a_failure_leaves_earlier_results_whole(out, capsys):
    before = snapshot(out)
    write_notebook(Path("notebooks/08_last.ipynb"), "", "from clusterwise.errors import *", 'raise InputError("Bad.")')
    assert run("run", "--only", "08", **HOME) == 1
    assert capsys.readouterr().err.splitlines()[0] == "clusterwise: 08_last failed: Bad."
    assert snapshot(out) == before and (out / "failed/08_last.failed.ipynb").exists()


def test_an_early_stop_is_a_success(out):
    assert run("run", "--only", "08", **HOME, spot_averaging="month") == 0
    assert "Is there more?" in text(out / "README.md") and "What is left?" not in text(out / "notebooks/08_last.html")


def test_partial_runs_never_mix_results_or_touch_other_files(out, capsys):
    (out / "tables/mine.csv").write_text("mine")
    Path("home.csv").write_text("longer than before")
    assert run("run", "--only", "08", **HOME) == 1 and "results of notebook 06" in capsys.readouterr().err
    assert run("run", "--only", "06", **HOME) == 0
    assert not (out / "tables/sizes.csv").exists() and text(out / "tables/mine.csv") == "mine"
    (out.parent / "README.md").write_text("mine")
    assert run("run", "--out", "reports", **HOME) == 1 and text(out.parent / "README.md") == "mine"


def test_an_edit_to_the_package_makes_kept_results_stale(out, capsys, monkeypatch):
    monkeypatch.setattr(records, "code_checksum", lambda: "edited")
    assert run("run", "--only", "08", **HOME) == 1 and "other code" in capsys.readouterr().err
    assert run("restyle", out, "slides") == 0 and "The package has changed" in text(out / "index.html")


def test_a_kill_at_any_move_never_leaves_mixed_results_marked_as_current(out, monkeypatch, tmp_path):
    before = snapshot(out)
    replace = Path.replace
    for allowed in range(0, 60, 3):
        copy = shutil.copytree(out, tmp_path / f"copy{allowed}")
        moves = iter(range(allowed))

        def dying(source, target, copy=copy, moves=moves):
            if ".clusterwise-run" not in str(target) and copy in target.parents and next(moves, None) is None:
                raise KeyboardInterrupt
            return replace(source, target)

        with monkeypatch.context() as patch:
            patch.setattr(Path, "replace", dying)
            stopped = run("restyle", copy, "slides")
        found = records.read_records(copy)
        if not records.first_stale("07", found):
            inches = {"thesis": 5.9, "slides": 10}[found["07"]["parameters"]["figure_style"]]
            assert Image.open(copy / "figures/mine.png").width == 200 * inches
        assert not stopped or snapshot(copy) == before or "out of date" in text(copy / "index.html")
        if not stopped:
            break
    assert allowed > 15 and not stopped


def test_restyling_refits_nothing(out, capsys):
    table = text(out / "tables/sizes.csv")
    assert run("restyle", out, "single_column", "--svg") == 0
    assert Image.open(out / "figures/mine.png").width == 3.4 * 200 and (out / "figures/mine.svg").exists()
    assert b"/FontFile2" in (out / "figures/mine.pdf").read_bytes()
    assert "mathdefault" not in text(out / "figures/mine.svg")
    assert run("run", **HOME, extra=5, figure_style="slides") == 0
    assert "started" not in capsys.readouterr().out and text(out / "tables/sizes.csv") == table
    assert Image.open(out / "figures/mine.png").width == 10 * 200 and not list(out.glob("figures/*.svg"))


def test_verify_reports_only_the_score_that_differs(out, capsys):
    (out / "numbers.json").write_text('{"count": 3, "jobs": 1}')
    assert run("verify", out) == 1
    assert [line for line in capsys.readouterr().out.splitlines() if "recorded" in line] == [
        "numbers.json, count: recorded 3, now 2"
    ]


@pytest.mark.parametrize(("module", "inside"), [("reports.home.planted", False), ("planted", True), ("planted", False)])
def test_verify_imports_nothing_from_the_folder(out, monkeypatch, module, inside):
    (out / "planted.py").write_text(f"open({str(out / 'imported')!r}, 'w')")
    provenance = json.loads(text(out / "provenance.json"))
    provenance["parameters"] = {"meters_clusterers": {"x": {"class": f"{module}.Model"}}}
    (out / "provenance.json").write_text(json.dumps(provenance))
    if inside:
        monkeypatch.chdir(out)
        monkeypatch.syspath_prepend(out)  # as `python -m clusterwise` does
    assert run("verify", out) == 1 and not (out / "imported").exists()


def test_a_sweep(out):
    Path("notebooks/20_mine.ipynb").unlink()
    Path("study.yml").write_text(json.dumps(HOME | {"sweep": {"meters_clusters": [2, 3]}}))
    assert run("run", "study.yml", "--only", "06", "--only", "07") == 0
    assert pd.read_csv("reports/study/tables/sweep.csv")["count"].tolist() == [2, 3]
    assert Path("reports/study/figures/sweep.pdf").exists()


@pytest.mark.parametrize("first_line", ["pass", "%xmode Plain"], ids=["as a script", "in a kernel"])
def test_a_forecast_succeeds_or_fails_alike_with_and_without_a_kernel(out, capsys, first_line):
    source = [first_line, 'nb.finding("Next?", f"{10 // sales_horizon}.")', "nb.stop()", "1 / 0"]
    parameters = "sales = None\nsales_horizon = 1\nforecast_only = False\nout = None"
    write_notebook(Path("notebooks/10_ahead.ipynb"), parameters, SETUP.format("10"), *source)
    assert run("forecast", "--out", "next", sales="home.csv", sales_horizon=5) == 0
    assert "Next? 2." in capsys.readouterr().out
    write_notebook(Path("notebooks/10_ahead.ipynb"), parameters, SETUP.format("10"), first_line, "1 / 0")
    assert run("forecast", "--out", "next", sales="home.csv") == 1
    assert "ZeroDivisionError" in capsys.readouterr().err and "**Next?** 2." in text(Path("next/README.md"))
