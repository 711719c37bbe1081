"""What happens before and after each cell of a notebook that uses `Notebook`."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from IPython import get_ipython
from IPython.display import Markdown, display
from threadpoolctl import threadpool_limits

from clusterwise.data.catalogue import catalogue
from clusterwise.errors import InputError
from clusterwise.files import relative, top_folder
from clusterwise.parameters import MAIN_INPUTS
from clusterwise.report.text import markdown_text
from clusterwise.run import homes, kernel
from clusterwise.run.draft import Cell
from clusterwise.run.inputs import named_paths
from clusterwise.run.publish import publish
from clusterwise.run.session import Session
from clusterwise.work import ONE_THREAD

_KEY = "_clusterwise_session"  # among the notebook's variables, so that %reset ends it


def start(stage: str, namespace: dict[str, Any]) -> Session:
    # Processes share out the work. One thread each also keeps sums independent of the number of cores.
    os.environ.update(ONE_THREAD)
    threadpool_limits(1)
    kernel.Interrupts.watch(namespace)
    if _KEY not in namespace or namespace[_KEY].stage != stage:
        namespace[_KEY] = Session(stage, namespace)
    if get_ipython():
        get_ipython().events.register("pre_run_cell", _before_cell)
        get_ipython().events.register("post_run_cell", _after_cell)
        kernel.end_quietly()
    namespace[_KEY].set_up()
    _show_place(namespace[_KEY])
    return namespace[_KEY]


def _shown(path: str) -> str:
    if path in catalogue():
        return path
    if Path(path).resolve().is_relative_to(homes.shared_folder().resolve()):
        return "a DataFrame"
    return relative(Path(path).expanduser(), top_folder())


def _show_place(session: Session) -> None:
    kinds = [session.kind] if session.kind else MAIN_INPUTS
    paths = {name: own for name, own in named_paths(session.prepared).items() if name in kinds}
    paths |= named_paths(session.parameters)
    inputs = "; ".join(f"{name} = {', '.join(map(_shown, own))}" for name, own in paths.items()) or "none yet"
    place = relative(session.home, top_folder())
    display(Markdown(f"**Input:** {markdown_text(inputs)}. **Results folder:** {markdown_text(place)}."))


def check(session: Session) -> None:
    """Stop a cell whose interrupt something has caught, and take in the parameters that it has set."""
    if kernel.Interrupts.seen:
        raise kernel.Interrupt
    if not session.orders and session.notice_parameters():
        _show_place(session)
        session.notice_inputs()


def _before_cell(_info: Any) -> None:
    if session := get_ipython().user_ns.get(_KEY):
        kernel.Interrupts.watch(session.namespace)
        with suppress(InputError):  # the cell may be about to mend it
            if not session.orders:
                session.notice_inputs()


def _after_cell(result: Any) -> None:
    session = get_ipython().user_ns.get(_KEY)
    if session is None or result is None:
        return
    draft = session.draft
    try:
        if result.success and kernel.Interrupts.seen:  # the cell ran on, with variables that cannot be trusted
            result.error_in_exec = kernel.Interrupt()
            get_ipython().showtraceback((kernel.Interrupt, result.error_in_exec, None))
            cell, source = draft.running()
            draft.cells[cell] = Cell(source, outdated_by="one was interrupted")
        elif result.success:
            with suppress(InputError):  # the next use of the notebook says so
                check(session)
            cell = draft.accept()
            if draft.pending and session.last_cell and session.last_cell in draft.above(cell):
                publish(session, session.last_cell)
    finally:
        draft.pending = {}
        kernel.say_when_cancelled(result.error_in_exec, [*draft.file.cells][-1:], relative(session.home / "index.html"))
