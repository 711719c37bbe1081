"""`clusterwise verify`: run a study again from its provenance, and compare the scores."""

import glob
import json
import sys
import tempfile
from collections.abc import Iterator
from contextlib import chdir, nullcontext
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from clusterwise.errors import InputError
from clusterwise.files import top_folder
from clusterwise.run.paths import estimator_modules
from clusterwise.run.records import PROVENANCE, read_provenance
from clusterwise.run.runner import run_study
from clusterwise.run.study import Study, checked

_FLOOR = 1e-3  # differences below this are never reported, since a share of nearly zero means nothing
_UNSTABLE = ("seconds", "p_value")


def _scores(out: Path) -> dict[str, pd.DataFrame]:
    files = [*out.glob("tables/*_scores.csv"), *out.glob("tables/bills.csv")]
    tables = {file.name: pd.read_csv(file, dtype={"customer": str}) for file in files}
    if (out / "numbers.json").is_file():
        tables["numbers.json"] = pd.DataFrame([json.loads((out / "numbers.json").read_bytes())])
    return {name: table.loc[:, ~table.columns.str.contains("|".join(_UNSTABLE))] for name, table in tables.items()}


def _differences(name: str, old: pd.DataFrame | None, new: pd.DataFrame, tolerance: float) -> Iterator[str]:
    if old is None or len(old) != len(new) or set(new) - set(old):
        yield f"{name}: missing, or with other rows or columns than the rerun's"
        return
    for column in new:
        if all(pd.api.types.is_float_dtype(table[column]) for table in (old, new)):
            same = np.isclose(old[column], new[column], rtol=tolerance, atol=_FLOOR, equal_nan=True)
        else:
            same = ((old[column] == new[column]) | (old[column].isna() & new[column].isna())).to_numpy()
        for row in np.flatnonzero(~same)[:10]:
            place = f"{name}, {column}" if len(new) == 1 else f"{name}, row {row + 2} ({new.iat[row, 0]}), {column}"
            yield f"{place}: recorded {old.at[row, column]}, now {new.at[row, column]}"


def _refuse_code_in(out: Path, parameters: dict[str, Any]) -> None:
    """A results folder may come from anybody, so no estimator is imported from inside it."""
    for module in estimator_modules(parameters):
        parts = module.split(".")
        for start in [top_folder(), *map(Path, sys.path)]:
            steps = [start.joinpath(*parts[: count + 1]) for count in range(len(parts))]
            places = [
                path
                for step in steps
                for path in step.parent.glob(f"{glob.escape(step.name)}*")
                if path.stem == step.name
            ]
            if any(place.resolve().is_relative_to(out) for place in places):
                raise InputError(
                    f"{out / PROVENANCE}: its estimator comes from {module}, inside the folder, and verify runs no "
                    "code from there. If you trust that module, move it to the top of your own project."
                )


def _rerun(out: Path, recorded: dict[str, Any], target: Path) -> None:
    # From inside the folder, its modules and notebooks would pass for the user's own.
    with chdir(target.parent) if Path.cwd().is_relative_to(out) else nullcontext():
        _refuse_code_in(out, recorded["parameters"])
        study = Study(recorded["study"], checked(recorded["parameters"], str(out / PROVENANCE), out))
        run_study(study, target, sorted({stage.split("_")[0] for stage in recorded["stages"]}))


def verify(out: Path, tolerance: float) -> list[str]:
    """What differs between the results in `out` and a fresh run. `out` itself is only read."""
    recorded = read_provenance(out)
    if not recorded:
        raise InputError(f"{out}: there is no {PROVENANCE}. Give the folder of a finished run.")
    if "runs" in recorded:
        return [f"{run}: {problem}" for run in recorded["runs"] for problem in verify(out / run, tolerance)]
    if not recorded["stages"]:
        raise InputError(f"{out}: its results are out of date, or its run was stopped. Run it again.")
    with tempfile.TemporaryDirectory() as temporary:
        again = Path(temporary, "results")
        _rerun(out.resolve(), recorded, again)
        now = read_provenance(again)
        new = _scores(again)
    old = _scores(out)
    for package, number in recorded["versions"].items():
        if now["versions"].get(package) != number:
            print(f"Note: {package} was {number} and is now {now['versions'].get(package)}.")
    changed = [
        name
        for name, entry in recorded["inputs"].items()
        if now["inputs"].get(name, {}).get("sha256") != entry["sha256"]
    ]
    problems = [f"{name}: the input has changed since the run" for name in changed]
    return problems + [
        line for name, table in new.items() for line in _differences(name, old.get(name), table, tolerance)
    ]
