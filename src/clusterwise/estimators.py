"""Users' own scikit-learn estimators, named in a study as `NAME: {class: sklearn.svm.SVR, params: {C: 10}}`."""

import sys
from importlib import import_module
from typing import Any

from sklearn.base import BaseEstimator, clone, is_classifier

from clusterwise.errors import InputError
from clusterwise.files import top_folder


def _estimator_class(path: str, where: str) -> type:
    """The class, provided that it is an estimator. Nothing is constructed here."""
    module, _, name = path.rpartition(".")
    refusal = InputError(
        f"{where}: a scikit-learn estimator is needed, such as sklearn.svm.SVR, and {path} is not one."
    )
    if not module or module.split(".")[0] in sys.stdlib_module_names:
        raise refusal
    if (own_modules := str(top_folder().resolve())) not in sys.path:
        sys.path.append(own_modules)
    try:
        found = getattr(import_module(module), name)
    except (ImportError, AttributeError, SyntaxError) as error:
        raise InputError(
            f"{where}: a scikit-learn estimator is needed, and {path} cannot be imported ({error}). Check its "
            "spelling, and install its package or put its module at the top of your project."
        ) from None
    if not (isinstance(found, type) and issubclass(found, BaseEstimator) and hasattr(found, "fit")):
        raise refusal
    return found


def build(description: dict[str, Any], where: str) -> Any:
    """The unfitted estimator that one entry of a study describes."""
    kind = _estimator_class(description["class"], where)
    try:
        return kind(**description.get("params", {}))
    except TypeError as error:
        raise InputError(f"{where}: {error}. Correct its params.") from None


def described(value: Any) -> Any:
    """An estimator, with any estimators inside it, in a form that one notebook can hand to another as JSON."""
    if isinstance(value, BaseEstimator):
        params = {name: described(part) for name, part in value.get_params(deep=False).items()}
        return {"class": f"{type(value).__module__}.{type(value).__name__}", "params": params}
    if isinstance(value, list | tuple):
        return [described(part) for part in value]
    return value


def rebuilt(value: Any, where: str) -> Any:
    """The estimator that `described` was given."""
    if isinstance(value, dict) and "class" in value:
        params = {name: rebuilt(part, where) for name, part in value["params"].items()}
        return build({"class": value["class"], "params": params}, where)
    if isinstance(value, list):
        return tuple(rebuilt(part, where) for part in value)
    return value


def check_entry(description: dict[str, Any], where: str, clusterer: bool) -> None:
    """Refuse, before anything is fitted, an estimator of the wrong sort."""
    estimator = build(description, where)
    if clusterer:
        if not _count_parameters(estimator):
            raise InputError(f"{where}: a clustering estimator with n_clusters or n_components is needed.")
    elif not hasattr(estimator, "predict") or hasattr(estimator, "fit_predict") or is_classifier(estimator):
        raise InputError(f"{where}: a regression estimator is needed, and {description['class']} is not one.")


def from_study(descriptions: dict[str, Any] | None, seed: int) -> dict[str, Any]:
    """The estimators of a parameter such as `load_models`, seeded unless their params give a seed."""
    estimators = {}
    for name, description in (descriptions or {}).items():
        estimator = build(description, name)
        has_own_seed = "random_state" in description.get("params", {})
        estimators[name] = estimator if has_own_seed else with_seed(estimator, seed)
    return estimators


def _parameters_called(name: str, estimator: Any) -> list[str]:
    return [key for key in estimator.get_params() if key.split("__")[-1] == name]


def _count_parameters(clusterer: Any) -> list[str]:
    # Only the last is the count: in a pipeline, an earlier n_components belongs to a PCA or the like.
    names = ("n_clusters", "n_components")
    keys = [key for key in clusterer.get_params() if key.split("__")[-1] in names]
    return (_parameters_called("n_clusters", clusterer) or keys)[-1:]


def with_seed(estimator: Any, seed: int) -> Any:
    """An unfitted copy in which every `random_state`, however deeply nested, is `seed`."""
    return clone(estimator).set_params(**dict.fromkeys(_parameters_called("random_state", estimator), seed))


def with_clusters(clusterer: Any, count: int) -> Any:
    """An unfitted copy that looks for `count` clusters, whether it calls that `n_clusters` or `n_components`.

    >>> from sklearn.mixture import GaussianMixture
    >>> with_clusters(GaussianMixture(), 4)
    GaussianMixture(n_components=4)
    """
    return clone(clusterer).set_params(**dict.fromkeys(_count_parameters(clusterer), count))


def merged(ours: dict[str, Any], theirs: dict[str, Any]) -> dict[str, Any]:
    """Both sets of estimators. A shared name is refused, since one would silently replace the other."""
    if taken := sorted(ours.keys() & theirs.keys()):
        raise InputError(f"The name {taken[0]!r} is taken by one of the notebook's own models. Give yours another.")
    return ours | theirs
