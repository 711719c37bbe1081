"""The map and the whole pipeline beside their peers, each called as a short script would call it."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
from minisom import MiniSom
from sklearn.cluster import KMeans
from sklearn.metrics import euclidean_distances

from benchmarks.timing import Row, enlarged, in_r, timed
from clusterwise import SelfOrganizingMap
from clusterwise.cluster.profiles import represent, sampled_points
from clusterwise.cluster.segments import MapSegments
from clusterwise.cluster.som import map_errors
from clusterwise.data.catalogue import locate
from clusterwise.data.inputs import read_input
from clusterwise.data.meters import read_meters
from clusterwise.tariff.bills import Usage
from clusterwise.tariff.contracts import read_contracts
from clusterwise.tariff.pricing import Pricing


def minisom_map(X: np.ndarray, epochs: int) -> tuple[np.ndarray, np.ndarray]:
    """Positions and codebook of a 10 x 10 map, with MiniSom's default width and learning rate."""
    som = MiniSom(10, 10, X.shape[1], topology="hexagonal", random_seed=0)
    som.random_weights_init(X)
    som.train(X, epochs, random_order=True, use_epochs=True)
    positions = np.column_stack([axis.ravel() for axis in som.get_euclidean_coordinates()])
    return positions, som.get_weights().reshape(100, -1)


def file_to_bills(path: Path, prices: pd.Series, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The thesis's steps for a file in UTC: the codebook, and each customer's four bills."""
    readings = pd.read_csv(path, index_col=0, parse_dates=True).tz_convert("Europe/Helsinki")
    scaled = ((readings - readings.min()) / (readings.max() - readings.min())).to_numpy()[points].T
    _, codebook = minisom_map(scaled, 100)  # a fifth of the thesis's epochs
    KMeans(5, n_init=5, random_state=0).fit(codebook)
    time = readings.index
    day = (time.hour >= 7) & (time.hour < 22)
    winter = day & time.month.isin([11, 12, 1, 2, 3]) & (time.day_of_week < 6)
    spot = prices.reindex(time) / 1000 * 1.24 + 0.0024
    contracts = [(3.84, 0.0579), (3.93, spot), (3.84, np.where(day, 0.0649, 0.0538))]
    contracts.append((3.84, np.where(winter, 0.0620, 0.0559)))
    bills = [[12 * fee + (readings[name] * rate).sum() for fee, rate in contracts] for name in readings]
    return codebook, np.array(bills)


def meters(name: str | Path, unit: str | None = None, timezone: str | None = None) -> pd.DataFrame:
    return read_meters(locate(name, "meters"), {"meters_timezone": timezone, "meters_unit": unit}).frame


def som(peers: Path, size: int) -> Iterator[Row]:
    X = np.ascontiguousarray(enlarged(represent(meters("swiss"), "all"), size, 0.3))
    ours, fit = timed(lambda: SelfOrganizingMap((10, 10), 0).fit(X))
    mine, (seconds, flat) = fit.errors(X), in_r(peers, "som", X)
    kohonen = seconds, (flat[:200].reshape(-1, 2), flat[200:].reshape(-1, X.shape[1]))
    for peer, target, (theirs, (positions, codebook)) in (
        ("R kohonen", 30, kohonen),
        ("MiniSom", 10, timed(partial(minisom_map, X, 20))),
    ):
        other = map_errors(euclidean_distances(X, codebook), positions) if theirs else (np.nan, np.nan)
        evidence = (
            f"quantisation {mine[0]:.3f} against {other[0]:.3f}; topographic {mine[1]:.2f} against {other[1]:.2f}"
        )
        yield peer, target, ours, theirs, mine[0] <= 1.02 * other[0] and mine[1] <= other[1], evidence


def pipeline(peers: Path, size: int) -> Iterator[Row]:
    index = pd.date_range("2019-01-01", periods=35_040, freq="15min", tz="Europe/Helsinki")
    homes = meters("swiss").clip(lower=0).loc[:, lambda table: table.std() > 0].to_numpy().T[:370]
    kwh = enlarged(np.tile(homes, 8)[:, : len(index)], size, 0.1).round(3)  # seven real weeks, repeated
    prices = read_input("prices", {"prices": "finland-prices"}).reading.frame["prices"].loc["2019"]
    with tempfile.TemporaryDirectory() as folder:
        path, columns = Path(folder, "meters.csv"), {f"home {n}": row for n, row in enumerate(kwh)}
        pyarrow.csv.write_csv(pa.table({"time": index.tz_convert("UTC").strftime("%Y-%m-%dT%H:%MZ"), **columns}), path)

        def run() -> tuple[np.ndarray, np.ndarray, pd.DataFrame]:
            readings = meters(path, "kWh", "Europe/Helsinki")
            X = represent(readings, "sample")
            model = MapSegments(SelfOrganizingMap((10, 10), 0), KMeans(5, n_init=5, random_state=0)).fit(X)
            tariffs = Pricing(read_contracts(), readings.index, prices).tariffs
            return X, model.som_.cluster_centers_, Usage(readings).totals(tariffs)

        ours, (X, codebook, mine) = timed(run)
        theirs, (other_codebook, other) = timed(partial(file_to_bills, path, prices, sampled_points(len(index), 0)))
    a, b = (euclidean_distances(X, units).min(axis=1).mean() for units in (codebook, other_codebook))
    gap = np.abs(mine.to_numpy() - other).max()
    evidence = f"quantisation {a:.3f} against {b:.3f}; bills differ by at most {gap:.6f} EUR"
    yield "pandas, MiniSom and a loop", 10, ours, theirs, a <= 1.02 * b and gap < 0.005, evidence


TASKS = [som, pipeline]
