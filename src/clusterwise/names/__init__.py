"""The names that readers see. CSV files keep the code names."""

from functools import cache
from pathlib import Path

from clusterwise.files import read_yaml

# These columns hold users' own text, in which "spot" or "naive" is not one of our names.
USERS_COLUMNS = ("customer", "product", "group", "known group", "store")


@cache
def _known() -> dict[str, dict[str, str]]:
    """The names of all subjects together."""
    known: dict[str, dict[str, str]] = {}
    for path in sorted(Path(__file__).parent.glob("*.yml")):
        for kind, names in read_yaml(path).items():
            known.setdefault(kind, {}).update(names)
    return known


def label(name: object, column: str | None = None) -> str:
    """The display name of a model, method or other code value. A user's own name stays as it is.

    >>> label("fcm_label"), label("mixture_label"), label("my_forest")
    ('FCM label as an input', 'mixture label as an input', 'my_forest')
    """
    text = str(name)
    if column in USERS_COLUMNS:
        return text
    if column == "representation":
        return _known()[column].get(text, text)
    if text in _known()["names"]:
        return _known()["names"][text]
    for ending, words in _known()["endings"].items():
        if text.endswith(ending):
            return text.removesuffix(ending) + words
    return text


def heading(column: object) -> str:
    """The display name of a table's column, with its unit."""
    text = _known()["columns"].get(str(column)) or _known()["names"].get(str(column)) or str(column).replace("_", " ")
    return text[0].upper() + text[1:] if text.split(" ")[0].islower() else text
