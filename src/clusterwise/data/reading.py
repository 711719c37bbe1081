"""From a source to the reader."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from clusterwise.data import published
from clusterwise.data.catalogue import Source, catalogue, locate
from clusterwise.errors import InputError
from clusterwise.reading.describe.tables import possible_kinds
from clusterwise.reading.formats.files import Input, read_tables
from clusterwise.reading.formats.table import Table
from clusterwise.reading.questions import Questions
from clusterwise.reading.read import read
from clusterwise.reading.recipe import given_recipe
from clusterwise.reading.result import Reading as Reading


def _inputs(source: Source) -> list[Input]:
    if source.frame is not None:
        return [(Path(source.name), source.frame)]
    if source.reader:
        return [(source.files[0], getattr(published, source.reader)(source.files))]
    return list(source.files)


def read_source(source: Source, kind: str, form: Any = None, exports: Source | None = None, **settings: Any) -> Reading:
    if exports:  # they may lie in the meters' folder
        apart = {file.resolve() for file in exports.files}
        source = replace(source, files=[file for file in source.files if file.resolve() not in apart] or source.files)
    return read(
        _inputs(source), given_recipe(kind, source.format, form, **settings), _inputs(exports) if exports else []
    )


def first_table(source: Source) -> Table:
    return next(read_tables(_inputs(source), Questions(given_recipe("any", {}))))


def kind_of(name: str) -> str:
    """What a file holds, if its layout or its headings leave no doubt."""
    if name in catalogue():
        return catalogue()[name]["kind"]
    table = first_table(locate(name, "file"))
    if len(kinds := possible_kinds(table)) == 1:
        return kinds[0]
    choices = " or ".join(f"`--as {kind}`" for kind in kinds or ("load", "meters", "prices", "sales", "temperature"))
    raise InputError(f"{table}: its columns do not settle what it holds. Add {choices}.")
