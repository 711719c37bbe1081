"""A notebook to run, and the quickest way to run it: in this process, where no executed copy is wanted."""

import ast
import io
import os
import time
from contextlib import redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

from clusterwise.errors import InputError
from clusterwise.run.notebook_files import code, code_cells
from clusterwise.run.study import Stage

_LONGEST_CAUSE = 600


@dataclass(eq=False)
class Job:
    stage: Stage
    scratch: Path
    out: Path  # where the results will end up
    label: str = ""
    workers: int = 1
    seconds: float = 0.0

    @property
    def title(self) -> str:
        return self.label + self.stage.notebook.stem

    @property
    def copy(self) -> Path:
        return self.scratch / "notebooks" / self.stage.notebook.name

    @property
    def parameters(self) -> dict[str, object]:
        return self.stage.parameters | {"out": self.scratch.as_posix()}

    @property
    def environment(self) -> dict[str, str]:
        return {"CLUSTERWISE_STUDY": str(self.out), "CLUSTERWISE_STAGE": self.stage.name}


class NotebookFailed(Exception):
    def __init__(self, job: Job, cause: str) -> None:
        super().__init__(cause)
        self.job = job


def unexpected(kind: str, message: object) -> str:
    """The cause of a failure that is not one of our own messages."""
    return f"{kind}: {message}"[:_LONGEST_CAUSE]


def is_plain_python(job: Job) -> bool:
    """Whether the notebook can do without a kernel, which magics such as %time need."""
    try:
        ast.parse(code(job.stage.notebook))
    except SyntaxError:
        return False
    return True


def run_here(job: Job) -> None:
    """Run a notebook's cells as a script. Starting a kernel for each would take longer than a forecast does."""
    from IPython.display import display

    from clusterwise.run.notebook import Stop

    started = time.perf_counter()
    namespace: dict[str, object] = {"__name__": "__main__", "display": display}
    try:
        with patch.dict(os.environ, job.environment), redirect_stdout(io.StringIO()):
            for cell in code_cells(job.stage.notebook):
                exec(cell["source"], namespace)
                if "parameters" in cell["metadata"].get("tags", []):
                    namespace.update(job.parameters)
    except Stop:
        pass
    except InputError as error:
        raise NotebookFailed(job, str(error)) from None
    except Exception as error:
        raise NotebookFailed(job, unexpected(type(error).__name__, error)) from None
    job.seconds = time.perf_counter() - started
