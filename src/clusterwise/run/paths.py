"""The parameters that name users' own files."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from clusterwise.data.catalogue import SUFFIXES, catalogue, locate
from clusterwise.files import DATA, checksum, top_folder
from clusterwise.parameters import CLUSTERERS, INPUTS, MODELS, PATHS


def named_paths(parameters: dict[str, Any]) -> dict[str, list[str]]:
    """Each parameter's files, folders, globs and data sets."""
    paths = {name: [parameters[name]] for name in PATHS if parameters.get(name)}
    if parameters.get("load_systems"):
        paths["load_systems"] = parameters["load_systems"]
    exports = parameters.get("meters_exports")
    if exports and Path(exports).suffix.lower() in SUFFIXES:  # anything else is a column's name
        paths["meters_exports"] = [exports]
    return paths


def with_paths(parameters: dict[str, Any], change: Callable[[str], str]) -> dict[str, Any]:
    """The parameters with `change` applied to every path."""
    changed = dict(parameters)
    for name, paths in named_paths(parameters).items():
        new = [change(path) for path in paths]
        changed[name] = new if isinstance(parameters[name], list) else new[0]
    return changed


def own_files(parameters: dict[str, Any]) -> list[Path]:
    """The user's own input files. A wrong path is refused here, before anything runs."""
    files = []
    for name, paths in named_paths(parameters).items():
        for path in paths:
            if path not in catalogue():
                files += locate(path, name.split("_")[0]).files
    return files


def estimator_modules(parameters: dict[str, Any]) -> list[str]:
    """The modules that a study's estimators come from."""
    entries = [entry for name in (*MODELS, *CLUSTERERS) for entry in (parameters.get(name) or {}).values()]
    return [entry["class"].rpartition(".")[0] for entry in entries]


def own_checksums(parameters: dict[str, Any]) -> list[str]:
    """Checksums of the user's input files, and of the user's modules that estimators come from."""
    modules = [top_folder() / f"{module.replace('.', '/')}.py" for module in estimator_modules(parameters)]
    return [checksum(file) for file in [*own_files(parameters), *filter(Path.is_file, modules)]]


def portable(parameters: dict[str, Any], out: Path) -> dict[str, Any]:
    """Paths relative to the results folder, so that they survive moving the project and name no machine."""

    def relative(path: str) -> str:
        if path in catalogue() or Path(path).absolute().drive != out.absolute().drive:
            return path
        return "./" + Path(os.path.relpath(Path(path).resolve(), out.resolve())).as_posix()

    # Where a run was computed or stored changes nothing in it.
    kept = {name: value for name, value in parameters.items() if value is not None and name not in ("scheduler", "out")}
    return with_paths(kept, relative)


def folder_name(parameters: dict[str, Any]) -> str | None:
    """A results folder's name, from the main input. A user's file never takes a bundled study's folder."""
    paths = named_paths(parameters)
    first = next((paths[name][0] for name in ("load", "meters", "sales", *INPUTS, *paths) if name in paths), None)
    if first is None:
        return None
    name = "".join(letter if letter.isalnum() or letter in "-_" else "_" for letter in Path(first).stem).strip("_")
    if first not in catalogue() and (DATA / "studies" / f"{name.lower()}.yml").exists():
        return f"my-{name}"
    return name or "study"
