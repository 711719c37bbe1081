"""Where the bundled files are, and how settings files are read and checked."""

import hashlib
import json
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError
from ruamel.yaml import YAML, YAMLError

from clusterwise.errors import InputError

_PACKAGE = Path(__file__).parent
# A wheel carries notebooks/ and data/ inside the package; a checkout has them at its top.
BUNDLED = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parents[1]
DATA = BUNDLED / "data"


def project_folder() -> Path | None:
    """The checkout or `clusterwise init` folder that we are in, at its top or in its notebooks."""
    here = Path.cwd()
    top = here.parent if here.name == "notebooks" else here
    if (top / "provenance.json").exists():
        return None  # a results folder, whose notebooks are executed copies
    return top if (top / "notebooks" / "01_prepare_load.ipynb").is_file() else None


def top_folder() -> Path:
    """The way from the working directory to the project's top, where reports/ is."""
    return Path("..") if project_folder() == Path.cwd().parent != Path.cwd() else Path()


def digest(content: Any) -> str:
    """A checksum of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(content, sort_keys=True, default=str).encode()).hexdigest()


@cache
def code_checksum() -> str:
    """Changes with any edit to the package, or to the bundled settings that it reads."""
    files = [*_PACKAGE.rglob("*.py"), *_PACKAGE.glob("forecast/**/*.csv"), *DATA.rglob("*.yml")]
    return digest(sorted(map(checksum, files)))


def write_json(content: Any, path: Path, indent: int | None = 1) -> None:
    """Write through a second name, so that an interruption never leaves half a file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".clusterwise-{path.stem}")
    partial.write_text(json.dumps(content, indent=indent, ensure_ascii=False, default=str) + "\n", encoding="utf-8")
    partial.replace(path)


def checksum(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def read_yaml(source: Path | str) -> Any:
    """Parse a file or a string as YAML 1.2, in which `NO` is Norway and a repeated key is an error."""
    try:
        return YAML(typ="safe", pure=True).load(source)
    except OSError as error:
        raise InputError(f"{source}: {error.strerror}. Check the path.") from None
    except (YAMLError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        place = f", line {mark.line + 1}" if mark else ""
        raise InputError(f"{source}{place}: {getattr(error, 'problem', error)}. Correct the YAML.") from None


@cache
def published() -> dict[str, Any]:
    """The three publications' own figures, with their `claims` and `citations` together."""
    papers = [read_yaml(path) for path in sorted((DATA / "published").glob("*.yml"))]
    figures = {name: value for paper in papers for name, value in paper.items()}
    claims = {name: claim for paper in papers for name, claim in paper["claims"].items()}
    return figures | {"claims": claims, "citations": [paper["citation"] for paper in papers]}


def validated(kind: Any, value: Any, where: str) -> Any:
    """Convert `value` to the type `kind`, or say in one sentence which field is wrong."""
    try:
        return TypeAdapter(kind).validate_python(value)
    except ValidationError as error:
        # A misspelt field also makes the right one missing; the misspelling is the cause.
        first = min(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
        place = " > ".join(str(part + 1 if isinstance(part, int) else part) for part in first["loc"])
        problem = first["msg"].removeprefix("Value error, ")
        if first["type"] == "extra_forbidden":
            problem = "unknown field; correct or remove it"
        elif first["type"] == "missing":
            problem = "this field is required; add it"
        elif isinstance(first["input"], str | int | float):
            problem += f" (got {first['input']!r})"
        raise InputError(f"{where}{', ' + place if place else ''}: {problem}.") from None
