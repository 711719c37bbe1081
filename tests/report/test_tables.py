import pandas as pd

from clusterwise.report import tables


def test_a_column_has_like_digits_and_its_spread_in_the_same_cell():
    table = pd.DataFrame({"mape": [1.284, 12.0, 0.5], "mape_sd": [0.021, None, 0.1], "p_value": [1e-9, 0.25, None]})
    assert tables.preview(table)["rows"] == [["1.28 ± 0.02", "<0.001"], ["12.00", "0.250"], ["0.50 ± 0.10", ""]]


def test_readers_see_display_names_and_users_own_names():
    table = pd.DataFrame({"model": ["kmeans_per_cluster", "my_forest"], "customer": ["persistence", "x"], "mape": 1.5})
    shown = tables.for_people(tables.preview(table))
    assert shown["columns"] == ["Model", "Customer", "MAPE (%)"]
    assert [row[:2] for row in shown["rows"]] == [
        ["K-Means, one network per cluster", "persistence"],
        ["my_forest", "x"],
    ]


def test_a_spreadsheet_runs_no_formula_from_a_csv(tmp_path):
    table = pd.DataFrame({"=name": ["=1+1", None], "kind": pd.Categorical(["@a", "b"]), "value": [-1.5, 2]})
    tables.write_csv(table, tmp_path / "table.csv")
    assert (tmp_path / "table.csv").read_text().splitlines() == ["'=name,kind,value", "'=1+1,'@a,-1.5", ",b,2.0"]
