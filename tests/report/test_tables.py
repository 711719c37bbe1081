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
    assert (tmp_path / "table.csv").read_text().splitlines() == ["'=name,kind,value", "'=1+1,'@a,-1.5", ",b,2"]


def test_a_csv_in_parts_reads_back_as_pandas_would_write_it(tmp_path):
    table = pd.DataFrame(
        {
            "time": pd.date_range("2021-03-28", periods=4, freq="h", tz="Europe/Athens"),
            "day": pd.date_range("2021-01-01", periods=4),
            "month": pd.period_range("2021-01", periods=4, freq="M"),
            "name": ['a "b", c', "two\nlines", None, "d"],
            "sure": [True, False, True, True],
            "mixed": [-1.5, "x", None, 2],
            "count": pd.array([1, None, 3, 4], "Int64"),
            "value": [0.1 + 0.2, None, 1e-9, 1e20],
        }
    )
    tables.write_csv([table[:0], table[:3], table[3:]], tmp_path / "ours.csv")
    table.to_csv(tmp_path / "theirs.csv", index=False)
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "ours.csv"), pd.read_csv(tmp_path / "theirs.csv"))
