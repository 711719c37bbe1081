"""A running notebook's parameters, taken from its variables, and the folder that they or the command call for."""

import json
import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import pandas as pd
from pydantic import BaseModel

from clusterwise.errors import InputError, suggest
from clusterwise.files import digest, relative, top_folder, write_json, written_whole
from clusterwise.parameters import MAIN_INPUTS, READING, REQUIRED, TABLES, TYPES, typed
from clusterwise.report.records import read_provenance
from clusterwise.run import homes
from clusterwise.run.inputs import from_notebook, located, named_paths, portable, with_paths
from clusterwise.run.project import assigned

_PLAIN = (str, int, float, list, tuple, dict, Path, type(None))
_VARIABLE = "CLUSTERWISE_STUDY"


class Orders(BaseModel):
    """What the command tells a notebook that it runs, through the environment."""

    stage: str
    notebook: Path
    scratch: Path
    out: Path  # where the results will end up
    stages: list[str]  # all those of the study
    inputs: dict[str, Any]

    @classmethod
    def given(cls) -> Self | None:
        return cls.model_validate_json(os.environ[_VARIABLE]) if _VARIABLE in os.environ else None

    @property
    def environment(self) -> dict[str, str]:
        return {_VARIABLE: self.model_dump_json()}


def parameter_cells(namespace: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """What the cells that set `out` have assigned in this kernel, and what papermill has injected."""
    declared: dict[str, Any] = {}
    injected: dict[str, Any] = {}
    for source in namespace.get("In", []):
        with suppress(SyntaxError):
            if source.startswith("# Parameters\n") and declared.keys() - assigned(source).keys():
                injected = assigned(source)
            elif "out" in source and "out" in assigned(source):
                declared |= assigned(source)
    return declared, {name: value for name, value in injected.items() if name in namespace}


def is_table(value: Any) -> bool:
    return isinstance(value, pd.DataFrame | pd.Series)


def _as_file(kind: str, table: pd.DataFrame | pd.Series) -> str:
    """Save a DataFrame under its checksum, so that from here on it is an input like any other."""
    frame = pd.DataFrame(table).rename(columns=str)
    frame = frame.astype(dict.fromkeys(frame.select_dtypes("object", exclude="str"), "str"))
    content = [list(frame.columns), frame.dtypes.tolist(), frame.index.names, str(frame.index.dtype)]
    rows = pd.util.hash_pandas_object(frame).to_numpy().tobytes().hex()
    path = homes.shared_folder() / f"DataFrame-{digest([content, rows])[:12]}" / f"{kind}.parquet"
    if not path.exists():
        homes.keep_out_of_git(homes.shared_folder())
        try:
            with written_whole(path) as partial:
                frame.to_parquet(partial)
        except ValueError as error:
            raise InputError(f"{kind}: the DataFrame is not tidy ({error}). Give each column its own name.") from None
    return path.as_posix()


def read_parameters(namespace: dict[str, Any], declared: dict[str, Any], injected: dict[str, Any]) -> dict[str, Any]:
    """The notebook's parameters, each in the form that the command would give it."""
    if unknown := sorted(injected.keys() - {*declared, *TYPES}):
        raise InputError(f"There is no parameter {unknown[0]!r}. {suggest(unknown[0], declared)}")
    parameters = {}
    for name in [name for name in declared if name in namespace]:
        value = namespace[name]
        if name in TABLES and is_table(value):
            parameters[name] = _as_file(name, value)
        elif name in TYPES or isinstance(value, _PLAIN):
            parameters[name] = typed(name, value, name)
            if parameters[name] is None and name in injected and name in TYPES:  # as a blank in a study file does
                parameters[name] = typed(name, declared[name], name)
            if parameters[name] is None and name in REQUIRED:
                raise InputError(f"{name} cannot be None. Give it a value in the parameter cell.")
    return with_paths(parameters, from_notebook)


@dataclass
class Place:
    out: Path
    earlier: Path  # where the results of the notebooks before this one are
    is_given: bool  # the user has named it, here or in the notebook that prepared the input
    prepared: dict[str, Any]  # the inputs that those notebooks were given

    def note(self, kind: str | None, parameters: dict[str, Any]) -> None:
        """Let the next notebook find this folder, and know what it should hold."""
        names = [name for main in MAIN_INPUTS for name in (main, *(f"{main}_{word}" for word in READING))]
        inputs = {name: value for name, value in (self.prepared | parameters).items() if name in names}
        note = {"out": relative(self.out, top_folder()), "is_given": self.is_given}
        note["parameters"] = portable(inputs, self.out)
        with suppress(OSError):  # a batch may run in a folder that it cannot write to, and then it sets `out`
            homes.keep_out_of_git(homes.shared_folder())
            for name in {kind or "latest", "latest"}:
                write_json(note, homes.shared_folder() / f"{name}.json")


def _out_from_notebook(out: str) -> Path:
    path = Path(out).expanduser()
    return path if path.parts[:1] == ("..",) else top_folder() / path


def find_place(kind: str | None, parameters: dict[str, Any]) -> Place:
    """Where a notebook that runs alone works. One that names no input goes on with the one last prepared."""
    noted = homes.shared_folder() / f"{kind or 'latest'}.json"
    note = json.loads(noted.read_bytes()) if noted.exists() else {}
    earlier = top_folder() / note.get("out", "reports/sample")
    given = _out_from_notebook(parameters["out"]) if parameters.get("out") else None
    if given and given.resolve() != earlier.resolve():
        earlier = given
        note = {}
    names_input = any(parameters.get(name) for name in MAIN_INPUTS)
    recorded = {} if names_input else read_provenance(earlier).get("parameters", {}) | note.get("parameters", {})
    prepared = located(recorded, earlier)
    if given:
        return Place(given, given, True, prepared)
    if note.get("is_given") and not names_input:
        return Place(earlier, earlier, True, prepared)
    inputs = {name: prepared[name] for name in named_paths(prepared)}
    inputs |= {name: value for name, value in parameters.items() if value or name not in MAIN_INPUTS}
    ending = "-forecast" if parameters.get("forecast_only") else ""
    if not names_input and earlier.name.endswith(ending) and homes.belongs(earlier, inputs):
        return Place(earlier, earlier, False, prepared)
    out = homes.folder_for(homes.name_for(inputs) + ending, inputs, keep_committed=True)
    return Place(out, out if names_input else earlier, False, prepared)


def inherited(parameters: dict[str, Any], prepared: dict[str, Any]) -> dict[str, Any]:
    """An input that is left at None is the one last prepared, read in the same way, or else the sample's."""
    values: dict[str, Any] = {}
    for kind in MAIN_INPUTS:
        if kind in parameters and not parameters[kind]:
            names = [name for name in (f"{kind}_{word}" for word in READING) if name in prepared]
            values |= {name: prepared[name] for name in names if name in parameters and not parameters[name]}
            values[kind] = prepared.get(kind) or f"sample-{kind}"
    return values
