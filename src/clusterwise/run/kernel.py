"""What we need of Jupyter's kernel: which cell is running, interrupts that hold, and ends that are seen."""

import signal
import threading
from types import FrameType
from typing import Any, ClassVar
from urllib.parse import quote

from IPython import get_ipython
from IPython.display import display

# papermill takes an error of this name for a clean end. A true SystemExit would make IPython print a warning.
Stop: Any = type("SystemExit", (Exception,), {"_render_traceback_": lambda self: ["The notebook ends here."]})
# MLPRegressor and others catch a true KeyboardInterrupt, and return a half-trained model.
Interrupt: Any = type("KeyboardInterrupt", (BaseException,), {"_render_traceback_": lambda self: ["Interrupted."]})


def request() -> dict[str, Any]:
    """Jupyter's message about the running cell. It is empty outside a kernel."""
    kernel = getattr(get_ipython(), "kernel", None)
    return kernel.get_parent() if kernel else {}


class Interrupts:
    """Turns an interrupt into one that estimators do not catch, and remembers it in case something does."""

    seen: ClassVar[bool] = False

    @classmethod
    def watch(cls, namespace: dict[str, Any]) -> None:
        """For the code that runs in `namespace`. The kernel puts its own handler back after each cell."""

        def interrupt(_number: int, frame: FrameType | None) -> None:
            while frame and frame.f_globals is not namespace:
                frame = frame.f_back
            cls.seen = frame is not None
            raise Interrupt if frame else KeyboardInterrupt

        cls.seen = False
        if threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGINT, interrupt)


def end_quietly() -> None:
    """In JupyterLab, let `Stop` cancel the queued cells without a red box. papermill needs to see the error."""
    if "cellId" in request().get("metadata", {}):
        get_ipython().set_custom_exc((Stop,), lambda *_, **__: [])


def say_when_cancelled(error: BaseException | None, cells: list[str], report: str) -> None:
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
