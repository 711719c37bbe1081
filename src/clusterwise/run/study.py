"""A study: checked parameters, and the notebooks that they call for."""

import math
import os
import re
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from typing import Any

from clusterwise.data.catalogue import catalogue, data_files
from clusterwise.errors import InputError, refuse_old_notebook, suggest
from clusterwise.files import DATA, read_yaml, validated
from clusterwise.parameters import INPUTS, PATHS, TYPES, typed
from clusterwise.run.notebook_files import code, declared, notebook_folder, numbered
from clusterwise.run.paths import folder_name, with_paths

# For each input, its notebooks and the notebooks that each of them waits for.
STAGES: dict[str, dict[str, tuple[str, ...]]] = {
    "load": {"01": (), "02": ("01",), "03": ("02",), "04": ("03",), "05": ("01", "02")},
    "load_systems": {"05b": ()},
    "meters": {"06": (), "07": ("06",), "08": ("07",)},
    "sales": {"09": (), "10": ()},
}
_NEEDS = {"05": ("01",)}  # without 02, it takes the paper's own K and w
_UNRELATED = {("11", "05")}  # 05 tests no gain from clustering, so 11 can run beside it
_BUILT_IN = {name for stages in STAGES.values() for name in stages}
FORECAST_STAGES = ("01", "05", "10")
MAX_SWEEP = 100


@dataclass(frozen=True)
class Stage:
    name: str
    notebook: Path
    after: tuple[str, ...]  # the stages that it waits for
    needs: tuple[str, ...]  # those among them that it cannot do without
    parameters: dict[str, Any]


def stages_before(stage: str) -> list[str]:
    """The earlier notebooks on the same input."""
    chain = next((stages for stages in STAGES.values() if stage in stages), {})
    return [name for name in chain if name < stage]


def _loaded(notebook: Path) -> tuple[str, ...]:
    """The stages that a notebook names in `nb.load`."""
    return tuple(re.findall(r"""nb\.load\([^,()]+,\s*f?["'](\d\d[a-z]?)""", code(notebook)))


def _located(value: str, base: Path, where: str) -> str:
    local = base / Path(value).expanduser()
    if value not in catalogue():
        return f"./{local}" if str(local) in catalogue() else local.as_posix()
    if (
        local.is_dir()
        and data_files(local)
        and local.resolve() != Path(os.environ.get("CLUSTERWISE_DATA", DATA), value).resolve()
    ):
        raise InputError(f"{where}: {value} is both a data set and a folder. For the folder, write ./{value}")
    return value


def checked(parameters: dict[str, Any], where: str, base: Path | None = None) -> dict[str, Any]:
    """Refuse unknown names and wrong values. Paths are taken as relative to `base`; None for a bundled study."""
    known = {name for notebook in numbered().values() for name in declared(notebook)} | set(TYPES)
    known -= {"out", "load_model"}
    for name in parameters:
        if name not in known:
            raise InputError(f"{where}: there is no parameter {name!r}. {suggest(name, sorted(known))}")
    result = {name: typed(name, value, f"{where}, {name}") for name, value in parameters.items()}
    return result if base is None else with_paths(result, lambda path: _located(path, base, where))


@dataclass(frozen=True)
class Study:
    name: str
    parameters: dict[str, Any]
    sweep: dict[str, list[Any]] = field(default_factory=dict)

    def _order(self, given: dict[str, Any], notebooks: dict[str, Path]) -> dict[str, tuple[str, ...]]:
        """The notebooks to run, with those that each waits for."""
        order = {name: after for kind in STAGES if kind in given for name, after in STAGES[kind].items()}
        if given.get("forecast_only"):
            return {name: tuple(set(order[name]) & set(FORECAST_STAGES)) for name in FORECAST_STAGES if name in order}
        for name in notebooks:
            # A further notebook runs last, unless it loads the results of one that this study does not run.
            if order and name not in _BUILT_IN and order.keys() >= set(_loaded(notebooks[name])):
                order[name] = tuple(earlier for earlier in order if (name, earlier) not in _UNRELATED)
        return order

    def stages(self) -> list[Stage]:
        given = {name: value for name, value in self.parameters.items() if value is not None}
        for extra, main in (("temperature", "load"), ("prices", "meters")):
            if extra in given and main not in given:
                raise InputError(f"{extra} is of use only with {main}. Set {main} too.")
        notebooks = numbered()
        stages = []
        for name, after in self._order(given, notebooks).items():
            if name not in notebooks:
                raise InputError(f"{notebook_folder()}: notebook {name} is missing. Restore it with clusterwise init.")
            refuse_old_notebook(code(notebooks[name]), str(notebooks[name]))
            own = {key: given[key] for key in declared(notebooks[name]) if key in given}
            needs = _NEEDS.get(name, after) if name in _BUILT_IN else _loaded(notebooks[name])
            stages.append(Stage(name, notebooks[name], after, needs, own))
        if not stages:
            inputs = "load or sales" if given.get("forecast_only") else "load, meters or sales"
            raise InputError(f"{self.name}: no input is set. Set {inputs}.")
        return stages

    def variants(self) -> list["Study"]:
        """One study for each combination of the sweep's values."""
        studies = []
        for values in product(*self.sweep.values()):
            choice = dict(zip(self.sweep, values, strict=True))
            words = [f"{key} = {Path(str(value)).name if key in PATHS else value}" for key, value in choice.items()]
            studies.append(Study(", ".join(words), self.parameters | choice))
        return studies


def from_command_line(options: list[tuple[str, str]]) -> dict[str, Any]:
    """Checked `-p NAME VALUE` pairs. For a parameter of the user's own, 3 is a number, as it is in a study file."""
    return checked({name: text if name in TYPES else read_yaml(text) for name, text in options}, "-p", Path())


def read_study(name: str | None, overrides: dict[str, Any]) -> Study:
    """A bundled study, a study file, or just the inputs among the checked `overrides`."""
    if name is None and any(overrides.get(kind) for kind in (*INPUTS, *STAGES)):
        return Study(str(folder_name(overrides)), overrides)
    if name is None and (own := folder_name(overrides)):  # the sample, with contracts or labels of the user's
        return Study(own, read_study("sample", overrides).parameters)
    name = name or "sample"
    bundled = {path.stem: path for path in sorted((DATA / "studies").glob("*.yml"))}
    path = bundled.get(name, Path(name).expanduser())
    if not path.is_file():
        raise InputError(f"{name} is neither a study nor a file. {suggest(name, bundled)}")
    content = read_yaml(path)
    base = None if name in bundled else path.parent
    if not isinstance(content, dict):
        raise InputError(
            f"{path}: a study is lines of `parameter: value`. For a data file, use -p load, meters or sales."
        )
    where = f"{path}, sweep"
    sweep = validated(dict[str, list[Any]], content.pop("sweep", None) or {}, where)
    sweep = {
        key: [checked({key: v}, where, base)[key] for v in values]
        for key, values in sweep.items()
        if key not in overrides
    }
    size = math.prod(map(len, sweep.values()))
    if not 1 <= size <= MAX_SWEEP:
        raise InputError(f"{where}: {size} combinations. Give from 1 to {MAX_SWEEP}.")
    return Study(path.stem, checked(content, str(path), base) | overrides, sweep)
