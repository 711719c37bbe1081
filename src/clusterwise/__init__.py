"""Cluster first, then decide: the helper package behind the clusterwise notebooks."""

import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

from clusterwise.errors import refuse_old_notebook

if TYPE_CHECKING:
    from clusterwise.cluster.fcm import FuzzyCMeans
    from clusterwise.cluster.som import SelfOrganizingMap

__all__ = ["FuzzyCMeans", "SelfOrganizingMap"]
_MODULES = {"FuzzyCMeans": "cluster.fcm", "SelfOrganizingMap": "cluster.som"}


def __getattr__(name: str) -> Any:
    # Imported on first use, so that the command starts without loading scikit-learn.
    if name not in _MODULES:
        raise AttributeError(f"module 'clusterwise' has no attribute {name!r}")
    return getattr(import_module(f"clusterwise.{_MODULES[name]}"), name)


def _refuse_old_notebook() -> None:
    """A notebook of 0.1.0 would otherwise fail on whichever helper name it imports first."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell:
        refuse_old_notebook(shell.history_manager.input_hist_raw[-1], "This notebook")


_refuse_old_notebook()
