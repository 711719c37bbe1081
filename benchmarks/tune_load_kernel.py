"""Learn kernel.csv, the weights of the load model's Gaussian process. Needs PyTorch, the data and a few minutes.

Usage: python -m benchmarks.tune_load_kernel [feeder]

With `feeder`, only the table for feeders is learnt again.

Each step draws one series, task and hour of the day, and lowers the rolling forecast error by gradient descent.
No series gives its own test period, though other series give years in which we test. Of `europe`, only AT to HU
up to 2017 are used, and not GR, whose 2017 is `greece`'s test.
"""

import sys
from collections.abc import Iterator

import numpy as np
import pandas as pd
import torch

from clusterwise.data.catalogue import locate
from clusterwise.data.load import read_load
from clusterwise.load.inputs import LoadInputs, Task
from clusterwise.load.kernel import TERMS, WEIGHTS_FILE, Days, covariance, hourly_days, share_of_a_day
from clusterwise.load.process import outlier_factors

# Each series gives two years, from those listed.
WITH_WEATHER = {"greece": [2013, 2015], "sample-load": [2012], "new-england": [2012], "gefcom2014": [2009]}
COUNTRIES = ["AT", "BA", "BE", "BG", "CH", "CZ", "DE", "DK", "EE", "ES", "FI", "FR", "GB", "HR", "HU"]
WITHOUT_WEATHER = {f"europe-{country}": [2016] for country in COUNTRIES}
FEEDERS = {"sydney": "2012-06-30", "dutch-287": "2020-12-30", "dutch-307": "2020-12-30"}  # with their last days
FEEDER_GROUPS = ("weather", "slow weather", "weather's effect", "starting effect", "correction")
STARTING_WEIGHTS = {"linear": 0.5, "smooth": 0.05, "local": 0.1, "locality": 0.03, "drift": 0.05}
STARTING_SETTINGS = {
    "smooth size": 1.5,
    "drift days": 60,
    "holiday size": 1.5,
    "size near a holiday": 0.5,
    "weekend factor": 0.4,
    "date size": 0.2,
    "Christmas size": 0.8,
    "date days": 5,
}
STEPS = {"none": 1800, "past": 900, "observed": 900, "feeder": 1200}
LARGEST_WEIGHT = 10  # larger ones would be lost to rounding in single precision
SETTLING_DAYS = 150  # the first days' forecasts have too little to learn from, and are not scored


def tuning_inputs(series: dict[str, list[int]], weather: str) -> Iterator[LoadInputs]:
    tasks = [Task("hour", "", weather), Task("day", "00:00", weather), Task("day", "10:00", weather, next_day=True)]
    for name, years in series.items():
        data = read_load(locate(name, "load"), {})
        for year in years:
            for task in tasks:
                frame = data.frame[str(year) : str(year + 1)]
                yield LoadInputs(frame, data.country, task, len(frame) // 2)


def feeder_inputs() -> Iterator[LoadInputs]:
    day = Task("day", "00:00")
    tasks = [Task(), day, Task("day", "00:00", "none"), Task("day", "00:00", days=7)]
    for name, last_day in FEEDERS.items():
        data = read_load(locate(name, "load"), {})
        frame = data.frame[:last_day]
        for task in tasks:
            yield LoadInputs(frame, data.country, task, len(frame) // 2)
        yield LoadInputs(frame, data.country, day, 2 * len(frame) // 3)
        if name == "sydney":  # many users have only the temperature
            yield LoadInputs(
                frame.drop(columns=frame.filter(like="weather").columns), data.country, day, len(frame) // 2
            )


def innovations(kernel: torch.Tensor, noise: torch.Tensor, y: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    lower = torch.linalg.cholesky(kernel + torch.diag(noise))
    return lower, torch.linalg.solve_triangular(lower, y[:, None], upper=False)[:, 0]


def rolling_error(
    inputs: LoadInputs, lead_day: int, hour: int, logs: torch.Tensor, names: pd.Index, noise: torch.Tensor
) -> torch.Tensor:
    """The mean absolute error at one hour of the day. `logs` holds the logarithms of the weights in `names`."""
    rows = np.flatnonzero((inputs.lead_day == lead_day) & (inputs.hour == hour) & ~np.isnan(inputs.y))
    training = np.arange(len(rows)) < len(rows) / 2
    days = hourly_days(inputs, rows, training)
    share = share_of_a_day(np.median((inputs.target - inputs.origin)[rows]) + 1)
    values = torch.exp(logs[:, 0] + (1 - share) * logs[:, 1])
    weights = {term: values[names.get_indexer([(term, group) for group in days.group])] for term in TERMS}
    weights |= {name: values[names.get_loc(("setting", name))] for name in STARTING_SETTINGS}
    tensors = Days(*(field if isinstance(field, list) else torch.tensor(field) for field in days))
    kernel = covariance(tensors, weights, torch)
    y = torch.tensor(inputs.y[rows] - inputs.X["usual path"].to_numpy()[rows], dtype=torch.float32)
    with torch.no_grad():
        first_pass = innovations(kernel, noise.expand(len(y)), y)[1].numpy()
    lower, z = innovations(kernel, noise * torch.tensor(outlier_factors(first_pass, training)), y)
    unknown = torch.tensor(inputs.target[rows] >= inputs.origin[rows, None])
    return ((lower * unknown) @ z)[min(SETTLING_DAYS, len(rows) // 2) :].abs().mean()


def tune(cases: list[LoadInputs], start: pd.DataFrame, steps: int, rate: float = 0.06) -> pd.DataFrame:
    """Adam on the logarithms of the day-ahead weights, and of their ratios to the hour-ahead ones."""
    first = torch.tensor(np.log([start["day_ahead"], start["hour_ahead"] / start["day_ahead"]]).T, dtype=torch.float32)
    logs = first.clone().requires_grad_()
    noises = torch.zeros(len(cases), requires_grad=True)  # each case has its own, as it has in use
    optimiser = torch.optim.Adam([logs, noises], lr=rate, betas=(0.9, 0.99))
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0.02, steps)
    limited = torch.tensor(start.index.get_level_values("group") != "drift days")
    random = np.random.default_rng(0)
    for step in range(steps):
        case = step % len(cases)
        noise = (noises[case] - noises.mean()).exp()
        lead_day = random.choice(cases[case].task.days)
        error = rolling_error(cases[case], lead_day, random.integers(24), logs, start.index, noise)
        optimiser.zero_grad()
        error.log().backward()
        optimiser.step()
        schedule.step()
        with torch.no_grad():
            logs[limited, 0] = logs[limited, 0].clamp(max=np.log(LARGEST_WEIGHT))
            logs[limited, 1] = logs[limited, 1].minimum(np.log(LARGEST_WEIGHT) - logs[limited, 0])
    day_ahead, ratio = logs.detach().exp().numpy().T
    return pd.DataFrame({"hour_ahead": day_ahead * ratio, "day_ahead": day_ahead}, start.index)


def national_tables() -> dict[str, pd.DataFrame]:
    blind = [*tuning_inputs(WITH_WEATHER | WITHOUT_WEATHER, "none")]
    groups = dict.fromkeys(hourly_days(blind[0], np.arange(48), np.ones(48, bool)).group)
    weights = {(term, group): weight for term, weight in STARTING_WEIGHTS.items() for group in groups}
    weights |= {("setting", name): value for name, value in STARTING_SETTINGS.items()}
    weights |= {("locality", "season"): 0.9, ("drift", "constant"): 0.5}
    start = pd.DataFrame({"hour_ahead": weights, "day_ahead": weights}, dtype=float).rename_axis(["term", "group"])
    tables = {"none": tune(blind, start, STEPS["none"])}
    tables["past"] = tune([*tuning_inputs(WITH_WEATHER, "none")], tables["none"], STEPS["past"])
    tables["observed"] = tune([*tuning_inputs(WITH_WEATHER, "observed")], tables["none"], STEPS["observed"])
    return tables


def main() -> None:
    torch.set_flush_denormal(True)
    if sys.argv[1:] == ["feeder"]:
        stored = pd.read_csv(WEIGHTS_FILE, index_col=["weather", "term", "group"])
        tables = {
            name: stored[stored.index.isin([name], "weather")].droplevel(0) for name in ("none", "past", "observed")
        }
    else:
        tables = national_tables()
    further = pd.Series({(term, group): STARTING_WEIGHTS[term] for term in TERMS for group in FEEDER_GROUPS})
    start = pd.concat([tables["observed"], pd.DataFrame({"hour_ahead": further, "day_ahead": further})])
    # Three series are few, so the steps are smaller.
    tables["feeder"] = tune([*feeder_inputs()], start.rename_axis(["term", "group"]), STEPS["feeder"], rate=0.04)
    pd.concat(tables, names=["weather"]).to_csv(WEIGHTS_FILE, float_format="%.3g")


if __name__ == "__main__":
    main()
