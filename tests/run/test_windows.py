"""What is particular to Windows, by simulation."""

import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from clusterwise.report.tables import write_csv
from tests.planted import run
from tests.run.toy import SETUP, write_notebook


@pytest.fixture
def forecast(out):
    parameters = "sales = None\nforecast_only = False"
    cell = 'nb.finding("Where?", "In Łódź.")\nnb.finish()'
    write_notebook(Path("notebooks/10_ahead.ipynb"), parameters, SETUP.format("10"), cell)
    return lambda: run("forecast", "--out", "next", sales="home.csv")


def test_an_input_and_its_results_on_different_drives(forecast, monkeypatch):
    def across_drives(path, start):
        raise ValueError("path is on mount 'D:', start on mount 'C:'")

    monkeypatch.setattr(os.path, "relpath", across_drives)
    assert forecast() == 0
    assert Path(json.loads(Path("next/provenance.json").read_bytes())["parameters"]["sales"]).samefile("home.csv")


def test_kernels_start_without_forking_and_without_running_the_callers_script(out):
    script = "from clusterwise import cli\nfrom clusterwise.run import launch\nlaunch.START_METHOD = 'spawn'\n"
    Path("mine.py").write_text(script + "raise SystemExit(cli.main('run --only 06 -p meters home.csv'.split()))")
    done = subprocess.run([sys.executable, "mine.py"], capture_output=True, text=True, timeout=120, check=False)
    assert (done.returncode, done.stderr, done.stdout.count("Done")) == (0, "", 1)


def test_output_redirected_in_the_western_code_page(forecast, monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True))
    assert forecast() == 0 and r"In \u0141ód\u017a." in sys.stdout.buffer.getvalue().decode("cp1252")


@pytest.mark.parametrize(("name", "start"), [("Łódź", b"\xef\xbb\xbfproduct"), ("Lodz", b"product")])
def test_a_csv_with_accents_tells_excel_its_encoding(tmp_path, name, start):
    write_csv(pd.DataFrame({"product": [name]}), tmp_path / "t.csv")
    assert (tmp_path / "t.csv").read_bytes().startswith(start) and pd.read_csv(tmp_path / "t.csv")["product"][0] == name


@pytest.mark.parametrize("path", [r"C:\Users\me.csv", r"C:\data\me.csv", r"C:\temp\new.csv", r"C:\export\Notes.csv"])
def test_a_backslash_path_in_double_quotes_gets_a_hint(tmp_path, capsys, path):
    (tmp_path / "study.yml").write_text(f'sales: "{path}"')
    assert run("run", tmp_path / "study.yml") == 1 and "Write the path with /" in capsys.readouterr().err
