"""Files in each released format still open whole. The examples in stored/ are made up, and must never be edited."""

import shutil
from pathlib import Path

import pandas as pd
import pytest
from matplotlib.image import imread

from clusterwise.cluster.segments import Segmentation
from clusterwise.report import figures
from clusterwise.run.study import read_study
from clusterwise.tariff import Pricing, Usage, read_contracts
from tests.planted import meters_frame, run

STORED = Path(__file__).parent / "stored/format1"


def test_study():
    study = read_study(str(STORED / "study.yml"), {})
    assert (study.parameters["country"], study.parameters["meters_start"]) == ("NO", "2019-01-01")
    assert Path(study.parameters["meters"]) == STORED / "home.csv"
    assert [variant.parameters["shift_share"] for variant in study.variants()] == [0.1, 0.2]


def test_study_with_the_second_releases_parameters():
    parameters = read_study(str(STORED / "study_0.2.yml"), {}).parameters
    assert parameters["load_models"]["forest"]["params"] == {"n_estimators": 20}
    assert (parameters["sales_drivers"], parameters["sales_groups"]) == (["price", "promotion"], ["store"])


def test_study_with_the_third_releases_parameters():
    study = read_study(str(STORED / "study_0.3.yml"), {})
    assert (study.parameters["load_days"], study.parameters["sales_events"]) == (7, {"fair": ["2024-06-01"]})
    assert study.parameters["what_ifs"]["roof"]["solar"]["profile"] == (STORED / "sun.csv").as_posix()
    assert [own.parameters["sales_models"]["ridge"]["params"]["alpha"] for own in study.variants()] == [1, 10]


def test_contracts_with_the_third_releases_parts():
    """A January day on which 10 kWh are bought in the evening, and 4 kWh are fed in at noon."""
    index = pd.date_range("2024-01-15", periods=24, freq="h", tz="Europe/Paris")
    bought, sold = (pd.DataFrame({"home": kwh * (index.hour == hour)}, index) for kwh, hour in ((10.0, 18), (4.0, 12)))
    pricing = Pricing(read_contracts(STORED / "contracts-0.3.yml"), index)
    totals = Usage(bought, sold).totals(pricing.tariffs).loc["home"]
    assert totals.to_dict() == pytest.approx(
        {"netted": 6 * 0.2, "event": 10 * 0.7 - 4 * 0.1, "tiered": 6 * 0.1 + 4 * 0.3 - 1.8}
    )


def test_contracts():
    contracts = read_contracts(STORED / "contracts.yml").contracts
    assert len(contracts) == 5 and contracts["peak_demand"].demand[0].months == [10, 11, 0, 1, 2]


def test_segmentation():
    night_and_evening = meters_frame(days=14).iloc[:, [0, 20]]
    assert Segmentation.read(STORED / "segmentation.json").assign(night_and_evening)["segment"].tolist() == [1, 2]


@pytest.mark.parametrize("version", ["format1", "format2", "format3"])
def test_results(tmp_path, version):
    out = shutil.copytree(STORED.with_name(version) / "results", tmp_path / "results")
    assert run("restyle", out, "slides") == 0
    assert (out / "figures/sales_scores.pdf").exists() and (out / "tables/sales_scores.csv").exists()
    assert "A made-up finding." in (out / "index.html").read_text(encoding="utf-8")
    assert {imread(path).shape[1] for path in out.glob("figures/*.png")} == {2000}
    assert (out / "figures/line.pdf").exists() == (version != "format1")


def test_verify_names_the_release_that_made_the_results(capsys):
    assert run("verify", STORED / "results") == 1
    assert "made by clusterwise 0.1.0" in capsys.readouterr().out


GRID = pd.DataFrame({"x": [0, 1, 0, 1], "y": [0, 0, 1, 1], "z": [1.0, 2, 3, 4], "group": list("aabb")})


@pytest.mark.parametrize(
    ("kind", "options", "shown"),
    [
        ("heatmap", {"x": "x", "y": "y", "value": "z", "digits": 1}, "3.0"),
        ("scatter3d", {"axes": ["x", "y", "z"], "hue": "group", "panel": "group"}, "z"),
        ("hexmap", {"value": "group"}, "Map units"),
        ("silhouette", {"hue": "group", "value": "z"}, "Z"),
    ],
)
def test_figures_of_the_kinds_that_only_format_1_has(tmp_path, kind, options, shown):
    figures.keep_table(GRID, "old", tmp_path)
    figures.draw("old", {"kind": kind, "options": options}, tmp_path, "slides", svg=True)
    assert imread(tmp_path / "figures/old.png").shape[1] == 2000
    assert f"<!-- {shown} -->" in (tmp_path / "figures/old.svg").read_text(encoding="utf-8")
