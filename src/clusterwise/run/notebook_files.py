"""The project's notebook files: which there are, and which parameters they declare."""

import ast
import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from clusterwise.errors import InputError
from clusterwise.files import BUNDLED, project_folder


def notebook_folder() -> Path:
    """The working directory's own notebooks, else the bundled ones."""
    return (project_folder() or BUNDLED) / "notebooks"


def numbered() -> dict[str, Path]:
    """Each number's notebook, without the starting page and without copies such as 01_prepare_load-Copy1."""
    found: dict[str, Path] = {}
    for path in sorted(notebook_folder().glob("*.ipynb"), key=lambda path: (len(path.name), path.name)):
        match = re.match(r"(\d\d[a-z]?)_", path.name)
        if not match or match[1] == "00":
            continue
        first = found.setdefault(match[1], path)
        if not path.stem.startswith(first.stem):
            raise InputError(f"{first} and {path.name} have the same number. Give your own one a free number.")
    return dict(sorted(found.items()))


def code_cells(notebook: Path) -> list[dict[str, Any]]:
    """The code cells, each with its `source` as one text."""
    try:
        cells = json.loads(notebook.read_bytes())["cells"]
        return [cell | {"source": "".join(cell["source"])} for cell in cells if cell["cell_type"] == "code"]
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{notebook}: not a readable notebook ({error}). Save it again from JupyterLab.") from None


def code(notebook: Path) -> str:
    return "\n".join(cell["source"] for cell in code_cells(notebook))


def assigned(source: str) -> dict[str, Any]:
    """The names that some code assigns, with their values where those are written out."""
    values: dict[str, Any] = {}
    for statement in ast.parse(source).body:
        if isinstance(statement, ast.Assign | ast.AnnAssign):
            names = [node for node in ast.walk(statement) if isinstance(node, ast.Name)]
            for name in (node.id for node in names if isinstance(node.ctx, ast.Store)):
                values[name] = None
                with suppress(ValueError):
                    values[name] = ast.literal_eval(statement.value or "None")
    return values


def declared(notebook: Path) -> dict[str, Any]:
    """The parameters in a notebook's parameter cell, with their defaults."""
    cells = [cell for cell in code_cells(notebook) if "parameters" in cell["metadata"].get("tags", [])]
    try:
        return assigned("\n".join(cell["source"] for cell in cells))
    except SyntaxError as error:
        raise InputError(
            f"{notebook}: its parameter cell cannot be read ({error}). Correct it in JupyterLab."
        ) from None
