"""Cluster first, then decide: the helper package behind the clusterwise notebooks."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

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
