"""Which folder a set of inputs belongs in. A run never takes a folder that other inputs have made."""

import re
from itertools import count
from pathlib import Path
from typing import Any

from clusterwise.data.catalogue import catalogue
from clusterwise.files import DATA, top_folder
from clusterwise.report.records import read_provenance
from clusterwise.run.folder import REPORT_FILES, files_in, owned_files
from clusterwise.run.inputs import named_paths, own_paths, portable

_PARTS = ("data", "tables", "figures", "customers", "executed", "failed", "forecast", "unplaced-*", ".clusterwise*")
_WHY_IGNORED = "# These results hold your own data. To commit them all the same, empty this file.\n"


def safe_name(text: str, is_ours: bool) -> str:
    """A folder's name. A user's file or study never takes that of a bundled study."""
    name = re.sub(r"[^\w.-]", "_", text).strip("_.") or "study"
    if not is_ours and (DATA / "studies" / f"{name.lower()}.yml").exists():
        return f"my-{name}"
    return name


def name_for(parameters: dict[str, Any]) -> str:
    """The name of the first input that is not the sample's."""
    for paths in named_paths(parameters).values():
        if not (paths[0] in catalogue() and paths[0].startswith("sample-")):
            return safe_name(Path(paths[0]).stem.replace(".", "_"), paths[0] in catalogue())
    return "sample"


def _holds_other_files(out: Path) -> bool:
    """Whether anything stands in the folder that no run has put there. A sweep's runs are folders inside it."""
    ours = {"failed", *(Path(name).parts[0] for name in owned_files(out))}
    others = (path for path in out.glob("[!.]*") if path.name not in ours)
    return any(path.is_file() or _holds_other_files(path) for path in others)


def belongs(out: Path, parameters: dict[str, Any]) -> bool:
    """Whether each input behind the folder's results is the same in `parameters`, as far as they name it."""
    provenance = read_provenance(out)
    if not provenance:
        return not _holds_other_files(out)
    recorded = provenance.get("parameters", {})
    if own_paths(parameters) and not (own_paths(recorded) or (out / ".gitignore").exists()):
        return False  # a user's data never join results that git may hold
    now = named_paths(portable(parameters, out))
    return all(now.get(name) == paths for name, paths in named_paths(recorded).items() if name in parameters)


def folder_for(name: str, parameters: dict[str, Any], keep_committed: bool = False) -> Path:
    """The folder of these inputs among reports/NAME, reports/NAME-2 and so on, or else the first free one."""
    first = top_folder() / "reports" / name
    further = sorted(path for path in first.parent.glob(f"{name}-*") if path.name[len(name) + 1 :].isdecimal())
    for out in [first, *further]:
        is_committed = not (out / "data").exists()  # git keeps a report without its hand-offs
        if read_provenance(out) and belongs(out, parameters) and not (is_committed and keep_committed):
            return out
    candidates = (first.with_name(f"{name}-{number}") if number > 1 else first for number in count(1))
    return next(out for out in candidates if not read_provenance(out) and not _holds_other_files(out))


def keep_out_of_git(out: Path) -> None:
    """Let a folder ignore itself. One that also holds the user's files ignores only what we write."""
    if not (out / ".gitignore").exists():
        names = [*_PARTS, *REPORT_FILES]
        if {f"notebooks/{name}" for name in files_in(out / "notebooks")} <= owned_files(out):
            names.append("notebooks")  # only executed copies, whose cells show the data
        patterns = [f"/{name}" for name in names] if _holds_other_files(out) else ["*"]
        out.mkdir(parents=True, exist_ok=True)
        (out / ".gitignore").write_text(_WHY_IGNORED + "\n".join(patterns) + "\n", encoding="utf-8")


def shared_folder() -> Path:
    """Where the notebooks of one project leave things for each other, outside any results."""
    return top_folder() / "reports" / ".clusterwise"
