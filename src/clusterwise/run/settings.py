"""A running notebook's parameters, and the results folder that they call for."""

import glob
import json
import os
from pathlib import Path
from typing import Any

from clusterwise.data.catalogue import catalogue
from clusterwise.errors import InputError, suggest
from clusterwise.files import top_folder, write_json
from clusterwise.parameters import TYPES, typed
from clusterwise.run.notebook_files import assigned
from clusterwise.run.paths import folder_name, named_paths, with_paths
from clusterwise.run.records import PROVENANCE, read_records
from clusterwise.run.study import STAGES

_SALES_INPUT = ("sales", "sales_format", "sales_period", "sales_drivers", "sales_groups")


def study_folder() -> Path | None:
    """Under `clusterwise run`, the folder where the results will end up."""
    return Path(os.environ["CLUSTERWISE_STUDY"]) if "CLUSTERWISE_STUDY" in os.environ else None


def injected(namespace: dict[str, Any]) -> dict[str, Any]:
    """The parameters that papermill has put into the notebook."""
    cells = [source for source in namespace.get("In", []) if source.startswith("# Parameters\n")]
    return assigned(cells[-1]) if cells else {}


def _found(path: str) -> str:
    """A relative path starts from the project's top, as on the command line. A file beside the notebook counts too."""
    if path in catalogue() or top_folder() == Path() or study_folder():
        return path
    beside, from_top = Path(path).expanduser(), top_folder() / Path(path).expanduser()
    if not (from_top.exists() or glob.glob(str(from_top))) or path.startswith(".."):  # noqa: PTH207
        return path
    if beside.exists() and beside.resolve() != from_top.resolve():
        raise InputError(
            f"{path} is both in the project and beside the notebook. Write ../{path} or ../notebooks/{path}"
        )
    return from_top.as_posix()


def checked_parameters(namespace: dict[str, Any], defaults: dict[str, Any]) -> dict[str, Any]:
    """The notebook's parameters, each in the form that the command would give it."""
    for name in injected(namespace):
        if name in namespace and name not in {*defaults, *TYPES}:
            raise InputError(f"There is no parameter {name!r}. {suggest(name, defaults)}")
    parameters = {}
    for name, default in defaults.items():
        if name in namespace:
            value = typed(name, namespace[name], name)
            parameters[name] = typed(name, default, name) if value is None and name in TYPES else value
    return with_paths(parameters, _found)


def _input_of(stage: str) -> str:
    """Which input the stage's notebook works on. Further notebooks follow whichever was prepared last."""
    return next((kind for kind, stages in STAGES.items() if stage.split("_")[0] in stages), "any")


def _memory() -> Path:
    return top_folder() / "reports" / ".clusterwise-latest.json"


def _latest() -> dict[str, Any]:
    return json.loads(_memory().read_bytes()) if _memory().exists() else {}


def note_latest(stage: str, out: Path, parameters: dict[str, Any]) -> None:
    """Let the next notebook find this one's folder."""
    entry = {"out": os.path.relpath(out, _memory().parent)}
    if stage.startswith(("09", "10")):
        entry["sales"] = {name: parameters.get(name) for name in _SALES_INPUT}  # type: ignore[assignment]
    write_json(_latest() | {_input_of(stage): entry, "any": entry}, _memory())


def inherited(parameters: dict[str, Any]) -> dict[str, Any]:
    """With `sales` unset, a sales notebook goes on with the table last read, or else with the sample."""
    if "sales" not in parameters or parameters["sales"]:
        return {}
    earlier = _latest().get("sales", {}).get("sales", {"sales": "sample-sales"})
    return {name: value for name, value in earlier.items() if parameters.get(name, "") is None}


def results_folders(stage: str, parameters: dict[str, Any]) -> tuple[Path, Path]:
    """Where this notebook's results go, and where those of the notebooks before it are."""
    if parameters.get("out"):
        out = Path(parameters["out"]).expanduser()
        out = out if study_folder() or out.parts[:1] == ("..",) else top_folder() / out
        return out, out
    reports = top_folder() / "reports"
    paths = named_paths(parameters)
    own = folder_name({name: parameters[name] for name in paths if not paths[name][0].startswith("sample-")})
    if _input_of(stage) in parameters:
        earlier = reports / (own or "sample")
        if (earlier / PROVENANCE).exists() and not read_records(earlier):
            earlier = reports / f"{own}-rerun"  # a committed report stays as it is
        out = earlier
    else:
        latest = _latest().get(_input_of(stage), {"out": "sample"})
        earlier = Path(os.path.normpath(reports / latest["out"]))
        out = reports / own if own and earlier.name == "sample" else earlier
    if parameters.get("forecast_only") and not out.name.endswith("-forecast"):
        out = out.with_name(f"{out.name}-forecast")
    return out, earlier
