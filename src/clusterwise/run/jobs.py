"""A notebook to run, and the quickest way to run it: in this process, where no executed copy is wanted."""

import ast
import io
import os
import signal
import time
from contextlib import redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self
from unittest.mock import patch

from pydantic import BaseModel

from clusterwise.errors import InputError
from clusterwise.run.inputs import portable
from clusterwise.run.study import Stage

_LONGEST_CAUSE = 600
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


@dataclass(eq=False)
class Job:
    stage: Stage
    orders: Orders
    copy: Path  # of the executed notebook
    title: str
    workers: int = 1
    seconds: float = 0.0

    @property
    def parameters(self) -> dict[str, Any]:
        """They stand in the executed copy, so their paths must name no machine."""
        return self.stage.parameters | portable(self.stage.parameters, Path())

    @property
    def environment(self) -> dict[str, str]:
        return {_VARIABLE: self.orders.model_dump_json()}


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
        ast.parse("\n".join(job.stage.notebook.cells.values()))
    except SyntaxError:
        return False
    return True


def run_here(job: Job) -> None:
    """Run a notebook's cells as a script. Starting a kernel for each would take longer than a forecast does."""
    from IPython.display import display

    from clusterwise.run.kernel import Interrupt, Stop

    started = time.perf_counter()
    namespace: dict[str, object] = {"__name__": "__main__", "display": display}
    handler = signal.getsignal(signal.SIGINT)
    try:
        with patch.dict(os.environ, job.environment), redirect_stdout(io.StringIO()):
            for cell, source in job.stage.notebook.cells.items():
                exec(source, namespace)
                if cell == job.stage.notebook.parameter_cell:
                    namespace.update(job.parameters)
    except Stop:
        pass
    except Interrupt:
        raise KeyboardInterrupt from None
    except InputError as error:
        raise NotebookFailed(job, str(error)) from None
    except Exception as error:
        raise NotebookFailed(job, unexpected(type(error).__name__, error)) from None
    finally:
        if signal.getsignal(signal.SIGINT) != handler:
            signal.signal(signal.SIGINT, handler)
    job.seconds = time.perf_counter() - started
