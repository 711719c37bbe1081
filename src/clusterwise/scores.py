"""Errors, and the one way in which two methods are compared."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd
from scipy import fft, stats

from clusterwise.names import label

SIGNIFICANCE = 0.05
_PROPER_NAMES = ("Chronos", "Croston", "Gaussian", "Theta", "Ward")


class Difference(NamedTuple):
    """A mean difference in loss, negative where the first loss is smaller, with its 95 % interval and p-value.

    The interval and the p-value are NaN where there is too little to estimate the noise from.
    """

    difference: float
    lower: float
    upper: float
    p_value: float


def percentage_errors(actual: Any, forecast: Any) -> Any:
    return 100 * np.abs(forecast / actual - 1)


def mape(actual: Any, forecast: Any) -> float:
    """Mean absolute percentage error, over the values that exist.

    >>> mape(np.array([100.0, 200.0]), np.array([150.0, 200.0]))
    25.0
    """
    return float(np.nanmean(percentage_errors(actual, forecast)))


def conformal_width(scores: np.ndarray, coverage: Any) -> Any:
    """The ⌈(n + 1)·coverage⌉-th smallest score, which a new score stays within that often.

    >>> float(conformal_width(np.arange(1.0, 20), 0.9))
    18.0
    """
    rank = np.ceil((len(scores) + 1) * np.asarray(coverage) - 1e-9).astype(int).clip(1, len(scores))
    return np.sort(scores)[rank - 1]


def interval_scores(table: pd.DataFrame) -> dict[str, float]:
    """Coverage of each lower_NN to upper_NN band, and the mean pinball loss of all their bounds."""
    table = table.dropna(subset=["actual", "lower_90"])
    levels = [int(name.removeprefix("lower_")) for name in table if name.startswith("lower_")]
    scores = {}
    losses = []
    for level in levels:
        lower, upper = table[f"lower_{level}"], table[f"upper_{level}"]
        scores[f"coverage_{level}"] = float(table["actual"].between(lower, upper).mean())
        for bound, quantile in ((lower, 0.5 - level / 200), (upper, 0.5 + level / 200)):
            miss = table["actual"] - bound
            losses.append(np.maximum(quantile * miss, (quantile - 1) * miss).mean())
    return scores | {"pinball": float(np.mean(losses))}


def _t_test(difference: float, *noises: tuple[float, int]) -> Difference:
    """Student's test of an estimate whose variance is a sum of parts, each with its degrees of freedom."""
    variance = sum(part for part, _ in noises)
    if np.isnan(variance):
        return Difference(float(difference), np.nan, np.nan, np.nan)
    if variance == 0:
        return Difference(float(difference), float(difference), float(difference), float(difference == 0))
    freedom = 1 / sum((part / variance) ** 2 / degrees for part, degrees in noises)  # Welch and Satterthwaite
    margin = stats.t.ppf(1 - SIGNIFICANCE / 2, freedom) * np.sqrt(variance)
    p_value = 2 * stats.t.sf(abs(difference) / np.sqrt(variance), freedom)
    return Difference(float(difference), float(difference - margin), float(difference + margin), float(p_value))


def _independent_noise(values: Any) -> tuple[float, int]:
    """The variance of the mean of independent values, and its degrees of freedom."""
    return pd.Series(values).sem() ** 2, len(values) - 1


def _serial_noise(values: np.ndarray, per_day: int) -> tuple[float, int]:
    """The variance of the mean of a time series, from its B slowest cosine waves, and B.

    The rule B = 0.4 n^(2/3) is that of Lazarus, Lewis, Stock and Watson (2018). We count n in days, because
    the hours of one day share their errors.
    """
    waves = max(2, int(0.4 * (len(values) / per_day) ** (2 / 3)))
    if len(values) <= waves:
        return np.nan, waves
    amplitudes = fft.dct(values, norm="ortho")[1 : waves + 1]
    return np.mean(amplitudes**2) / len(values), waves


def _paired_differences(loss: Any, other: Any) -> pd.Series:
    return pd.Series(loss - other, dtype=float).dropna()


def mean_difference(loss: Any, other: Any, groups: pd.Series | None = None) -> Difference:
    """The paired t-test over independent units, such as products or customers. A group of them counts as one draw.

    >>> [round(value, 2) for value in mean_difference(np.array([1.0, 2, 3]), np.array([3.0, 5, 7]))]
    [-3.0, -5.48, -0.52, 0.04]
    """
    differences = _paired_differences(loss, other)
    mean = differences.mean()
    if groups is not None:
        sums = (differences - mean).groupby(groups).sum()
        differences = sums * len(sums) / len(differences)
    return _t_test(mean, _independent_noise(differences))


def diebold_mariano(loss: Any, other: Any, per_day: int = 24) -> Difference:
    """The Diebold-Mariano test of two series of losses in time order, `per_day` of them in a day.

    Its variance comes from B cosine waves, and its critical values from Student's t with B degrees of freedom.
    These fixed-b values hold the test's level on a few weeks of data, where normal ones do not.
    """
    differences = _paired_differences(loss, other).to_numpy()
    return _t_test(differences.mean(), _serial_noise(differences, per_day))


def compare_over_seeds(losses: Any, control: Any, in_time: bool = True) -> Difference:
    """Compare two models from their losses, each a table of hours, or of independent units, by seeds.

    Luck enters twice: in the hours that were tested, as in `diebold_mariano`, and in the seeds that were drawn.
    The interval allows for both. One seed cannot show the second kind, so it gives no interval.
    """
    losses, control = np.asarray(losses), np.asarray(control)
    differences = losses.mean(axis=1) - control.mean(axis=1)
    return _t_test(
        differences.mean(),
        _serial_noise(differences, 24) if in_time else _independent_noise(differences),
        _independent_noise(losses.mean(axis=0)),
        _independent_noise(control.mean(axis=0)),
    )


def as_gain(change: Difference, control_error: float) -> dict[str, float]:
    """A difference as a percentage of the control's error, positive where the model is better.

    No model can remove more than the whole error, so the interval ends at 100.

    >>> as_gain(Difference(-0.5, -0.75, -0.25, 0.01), 2.0)
    {'gain': 25.0, 'lower': 12.5, 'upper': 37.5}
    """
    percent = -100 / control_error
    upper = float(np.minimum(percent * change.lower, 100))
    return {"gain": percent * change.difference, "lower": percent * change.upper, "upper": upper}


def holm(p_values: pd.Series) -> pd.Series:
    """Holm's correction for testing several hypotheses at once. A missing p-value stays missing.

    >>> holm(pd.Series([0.04, 0.01, 0.03])).round(2).tolist()
    [0.06, 0.03, 0.06]
    """
    ordered = p_values.dropna().sort_values()
    return (ordered * np.arange(len(ordered), 0, -1)).cummax().clip(upper=1).reindex(p_values.index)


def verdict(difference: float, p_value: float) -> str:
    """Put a change in error, negative for an improvement, into words. A missing value supports no claim.

    >>> verdict(-1.0, 0.01), verdict(-1.0, np.nan)
    ('better', 'no clear difference')
    """
    if p_value < SIGNIFICANCE and difference < 0:
        return "better"
    if p_value < SIGNIFICANCE and difference > 0:
        return "worse"
    return "no clear difference"


@dataclass
class Comparison:
    """What `compare` found. As text, it gives its verdict and then its best case.

    `table` has a row for each pair: model, control, error, control_error, gain, lower, upper, p_value, p_value_holm
    and verdict. The gain and its 95 % interval are in % of the control's error, and positive where the model is better.
    """

    table: pd.DataFrame
    differences: pd.DataFrame  # the same tests in the unit of the errors: the model's less the control's
    unit: str = ""

    def sentence(self, row: int = 0) -> str:
        """One pair's errors, gain and verdict."""
        case = self.table.iloc[row]
        is_ = {"better": "does better than", "worse": "does worse than"}.get(
            case["verdict"], "does not differ clearly from"
        )
        errors = f"{_digits(case['error'])} against {_digits(case['control_error'])} {self.unit}".strip()
        text = f"{_named(case['model'])} {is_} {_named(case['control'])}: {errors}"
        if pd.notna(case["lower"]):
            text += f", a gain of {case['gain']:+z.1f} % (95 % interval {case['lower']:+z.1f} to {case['upper']:+z.1f})"
        return text[0].upper() + text[1:] + "."

    def supports(self, published_gain: float, row: int = 0) -> bool | str | None:
        """Whether a claimed gain holds, or "inconclusive" if the interval holds both it and zero."""
        case = self.table.iloc[row]
        if pd.isna(case["lower"]):
            return None
        if case["verdict"] == "better":
            return True
        return "inconclusive" if case["upper"] >= published_gain and case["verdict"] != "worse" else False

    def __str__(self) -> str:
        better, worse = ((self.table["verdict"] == word).sum() for word in ("better", "worse"))
        answer = "Yes." if better == len(self.table) else "In part." if better else "No."
        if not better and not worse and self.table["gain"].max() > 0:
            answer = "Not clearly."
        if self.table["p_value"].isna().all():
            answer = "There is too little to test."
        ranked = self.table.assign(is_clear=self.table["verdict"] == "better").sort_values(
            ["is_clear", "gain"], ascending=False
        )
        best = self.sentence(ranked.index[0])
        if len(self.table) == 1:
            return f"{answer} {best}"
        counts = f"Of {len(self.table)} comparisons, {better or 'none'} found a gain and {worse or 'none'} a loss."
        return f"{answer} {counts} The best case: {best}"


def _digits(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:#.3g}".rstrip(".")


def _named(key: Any) -> str:
    """A name for the middle of a sentence."""
    if isinstance(key, tuple):
        return ", ".join(map(_named, key))
    name = label(key)
    word = name.split(" ")[0].rstrip(",")
    is_common_word = name != key and word.isalpha() and word.istitle() and word not in _PROPER_NAMES
    return name[0].lower() + name[1:] if is_common_word else name


def compare(
    losses: Any,
    against: Any,
    over: Literal["units", "time", "units and seeds", "time and seeds"] = "units",
    *,
    per_day: int = 24,
    groups: pd.Series | None = None,
    unit: str = "",
) -> Comparison:
    """Test models against controls: the gain, its interval, the p-value with Holm's correction, and the verdict.

    `losses` maps each model's name to its losses, as a dict or as a table's columns. `against` is the control's name,
    or a list of (model, control) pairs. The losses are `over` independent units, of which those in one of `groups`
    count as one; or over time, `per_day` of them in a day; or over either and seeds, as tables with a column a seed.

    >>> losses = {"mine": np.array([1.0, 2, 3]), "theirs": np.array([3.0, 5, 7])}
    >>> print(compare(losses, "theirs"))
    Yes. Mine does better than theirs: 2.00 against 5.00, a gain of +60.0 % (95 % interval +10.3 to +100.0).
    """
    pairs = against if isinstance(against, list) else [(name, against) for name in losses if name != against]
    rows, changes = [], []
    for model, control in pairs:
        loss, other = losses[model], losses[control]
        if over.endswith("seeds"):
            change = compare_over_seeds(loss, other, in_time=over == "time and seeds")
        elif over == "time":
            change = diebold_mariano(loss, other, per_day)
        else:
            change = mean_difference(loss, other, groups)
        paired = other if over.endswith("seeds") else pd.Series(other).loc[_paired_differences(loss, other).index]
        control_error = pd.Series(np.ravel(paired), dtype=float).mean()
        errors = {"error": control_error + change.difference, "control_error": control_error}
        rows.append({"model": model, "control": control} | errors | as_gain(change, control_error or np.nan))
        changes.append(change)
    differences = pd.DataFrame(changes, columns=list(Difference._fields), dtype=float)
    differences["p_value_holm"] = holm(differences["p_value"])
    differences["verdict"] = list(map(verdict, differences["difference"], differences["p_value_holm"]))
    table = pd.DataFrame(rows, columns=["model", "control", "error", "control_error", "gain", "lower", "upper"])
    tests = differences[["p_value", "p_value_holm", "verdict"]]
    return Comparison(table.join(tests), table[["model", "control"]].join(differences), unit)
