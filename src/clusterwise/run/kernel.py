"""What happens in Jupyter's kernel before and after each cell: interrupts hold, results count, and ends are seen."""

import os
import signal
import threading
from contextlib import suppress
from types import FrameType
from typing import Any
from urllib.parse import quote

from IPython import get_ipython
from IPython.display import display
from threadpoolctl import threadpool_limits

from clusterwise.errors import InputError
from clusterwise.files import relative
from clusterwise.run.draft import Cell, request
from clusterwise.run.publish import publish
from clusterwise.run.session import Session
from clusterwise.work import ONE_THREAD

_KEY = "_clusterwise_session"  # among the notebook's variables, so that %reset ends it
# papermill takes an error of this name for a clean end. A true SystemExit would make IPython print a warning.
Stop: Any = type("SystemExit", (Exception,), {"_render_traceback_": lambda self: ["The notebook ends here."]})
# MLPRegressor and others catch a true KeyboardInterrupt, and return a half-trained model.
Interrupt: Any = type("KeyboardInterrupt", (BaseException,), {"_render_traceback_": lambda self: ["Interrupted."]})


def start(stage: str, namespace: dict[str, Any]) -> Session:
    # Processes share out the work. One thread each also keeps sums independent of the number of cores.
    os.environ.update(ONE_THREAD)
    threadpool_limits(1)
    if _KEY not in namespace or namespace[_KEY].stage != stage:
        namespace[_KEY] = Session(stage, namespace)
    _watch_interrupts(namespace[_KEY])
    if shell := get_ipython():
        shell.events.register("pre_run_cell", _before_cell)
        shell.events.register("post_run_cell", _after_cell)
        # In JupyterLab, `Stop` cancels the queued cells without a red box. papermill needs to see the error.
        if "cellId" in request().get("metadata", {}):
            shell.set_custom_exc((Stop,), lambda *_, **__: [])
    namespace[_KEY].set_up()
    return namespace[_KEY]


def _watch_interrupts(session: Session) -> None:
    """Turn an interrupt of the notebook's code into one that estimators do not catch, and note it in case one does."""

    def interrupt(_number: int, frame: FrameType | None) -> None:
        while frame and frame.f_globals is not session.namespace:
            frame = frame.f_back
        session.is_interrupted = frame is not None
        raise Interrupt if frame else KeyboardInterrupt

    session.is_interrupted = False
    if threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGINT, interrupt)  # the kernel puts its own handler back after each cell


def check(session: Session) -> None:
    """Stop a cell whose interrupt something has caught, and take in the parameters that it has set."""
    if session.is_interrupted:
        raise Interrupt
    if not session.orders:
        session.notice_parameters()


def _before_cell(_info: Any) -> None:
    if session := get_ipython().user_ns.get(_KEY):
        _watch_interrupts(session)
        with suppress(InputError):  # the cell may be about to mend it
            if not session.orders:
                session.notice_inputs()


def _after_cell(result: Any) -> None:
    session = get_ipython().user_ns.get(_KEY)
    if session is None or result is None:
        return
    draft = session.draft
    try:
        if result.success and session.is_interrupted:  # the cell ran on, with variables that cannot be trusted
            result.error_in_exec = Interrupt()
            get_ipython().showtraceback((Interrupt, result.error_in_exec, None))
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
        _say_when_cancelled(result.error_in_exec, [*draft.file.cells][-1:], relative(session.home / "index.html"))


def _say_when_cancelled(error: BaseException | None, cells: list[str], report: str) -> None:
    """Run All scrolls to the foot of the notebook, far from the cell that ended it. So `cells` repeat the cause."""
    kernel = getattr(get_ipython(), "kernel", None)
    cancel = getattr(type(kernel), "_send_abort_reply", None)  # ipykernel has no public hook for cancelled cells
    if kernel is None or cancel is None:
        return
    if isinstance(error, Stop):
        message = {"text/markdown": f"The notebook has finished further up. Open [the report]({quote(report)})."}
    else:
        cause = getattr(error, "_render_traceback_", lambda: [repr(error)])()
        message = {"text/plain": "\n".join(["A cell further up has stopped the run.", *cause])}

    def say_and_cancel(stream: Any, cancelled: dict[str, Any], identities: Any) -> Any:
        if error and cancelled["metadata"].get("cellId") in cells:
            display(message, raw=True)
        return cancel(kernel, stream, cancelled, identities)

    kernel._send_abort_reply = say_and_cancel
