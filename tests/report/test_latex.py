"""Tables as LaTeX, compiled where TeX is installed."""

import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest

from clusterwise.report import latex, tables, text
from clusterwise.report.style import STYLES
from tests.planted import AWKWARD_IDS

needs_tex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")


def compile_body(body, folder, style):
    """The log's complaints about boxes and floats that do not fit."""
    (folder / "paper.tex").write_text(
        r"\documentclass[a4paper,11pt]{article}\usepackage[T1]{fontenc}\usepackage{lmodern,booktabs,graphicx}"
        rf"\usepackage[textwidth={STYLES[style].width}in,textheight=25cm]{{geometry}}"
        "\\begin{document}\\raggedright\n" + body + "\n\\end{document}",
        encoding="utf-8",
    )
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace", check=False)
    assert done.returncode == 0, done.stdout[-1500:]
    return [line for line in done.stdout.splitlines() if "Overfull" in line or "too large" in line]


def write(table, folder, style="thesis"):
    (folder / "tables").mkdir(exist_ok=True)
    latex.write_table("my_table", tables.preview(table) | {"caption": "5 % of A&B."}, folder, style)
    return (folder / "tables/my_table.tex").read_text(encoding="utf-8")


def test_users_text_stays_text(tmp_path):
    written = write(pd.DataFrame({"customer": AWKWARD_IDS}), tmp_path)
    assert (
        r"A\&B\_1 \textless{}x\textgreater{} \$5\%" in written
        and r"\caption{5 \% of A\&B.}\label{tab:my_table}" in written
    )


@needs_tex
@pytest.mark.parametrize("style", STYLES)
def test_a_wide_and_long_table_fits_alone_and_inside_a_float(tmp_path, style):
    numbers = pd.DataFrame(np.random.default_rng(0).normal(0, 1e4, (60, 14))).add_prefix("a long heading ")
    write(numbers.assign(words="many words " * 9).set_axis(np.resize(AWKWARD_IDS, 60)).reset_index(), tmp_path, style)
    assert compile_body(r"\input{tables/my_table}", tmp_path, style) == []
    write(numbers.head(3), tmp_path, style)
    assert compile_body(r"\begin{table}\caption{Mine}\input{tables/my_table}\end{table}", tmp_path, style) == []
    assert "my_table" not in (tmp_path / "paper.aux").read_text()


def test_macros(tmp_path):
    latex.write_macros({"coverage_90": 0.9012, "name": "a_b"}, tmp_path / "numbers.tex")
    assert (tmp_path / "numbers.tex").read_text().splitlines() == [
        r"\newcommand{\cwCoverageNineZero}{0.901}",
        r"\newcommand{\cwName}{a\_b}",
    ]


@needs_tex
def test_two_studies_share_a_document_with_greek_letters_formulas_and_minus_signs(tmp_path):
    (tmp_path / "tables").mkdir()
    caption = r"Δ and ε for $k$ clusters, $\hat y_{t} \leq 2$, at $5 or $6, by $\input{secret}$."
    for prefix, mase in (("one", 0.5), ("two", -1.25)):
        latex.write_macros({"mase": mase}, tmp_path / f"{prefix}.tex", prefix)
        table = tables.preview(pd.DataFrame({"customer": ["Ωμέγα"], "gain": [mase]})) | {"caption": caption}
        latex.write_table("scores", table, tmp_path, "thesis", prefix)
        (tmp_path / "tables/scores.tex").rename(tmp_path / f"tables/{prefix}.tex")
    body = r"\input{one}\input{two}\input{tables/one}\input{tables/two}\typeout{SEEN \oneMase}\twoMase"
    assert compile_body(body, tmp_path, "thesis") == [] and "SEEN 0.500" in (tmp_path / "paper.log").read_text(
        "latin-1"
    )
    assert all(f"tab:{prefix}:scores" in (tmp_path / "paper.aux").read_text() for prefix in ("one", "two"))
    written = (tmp_path / "tables/two.tex").read_text(encoding="utf-8")
    assert r"for $k$ clusters" in written and r"\$5 or \$6" in written and r"\input{secret}" not in written
    assert r"\ensuremath{-}1.25" in written and r"{\ensuremath{-}1.25}" in (tmp_path / "two.tex").read_text()


def test_no_caption_spells_a_command():
    assert "^^" not in text.latex_caption("$^^5cinput{secret}$")


def test_a_caption_on_a_page():
    shown = text.html_caption("<b> for $k<i>$ at $5 or $6")
    assert "<mi>k</mi>" in shown and "<b>" not in shown and "<i>" not in shown and "$5 or $6" in shown
