"""The three steps: describe each table, apply its recipe, and check the result."""

from collections.abc import Iterable

from clusterwise.reading.assemble.checks import check_records, check_series
from clusterwise.reading.assemble.joining import join
from clusterwise.reading.assemble.records import Records, read_records
from clusterwise.reading.assemble.sales import to_sales
from clusterwise.reading.assemble.series import to_series
from clusterwise.reading.describe.clock import start_or_end
from clusterwise.reading.describe.tables import describe
from clusterwise.reading.formats.files import Input, read_tables
from clusterwise.reading.formats.table import Table
from clusterwise.reading.questions import Questions
from clusterwise.reading.recipe import Recipe
from clusterwise.reading.result import Reading


def _records(described: list[tuple[Table, Recipe]], questions: Questions) -> list[Records]:
    records = [read_records(table, recipe, questions) for table, recipe in described]
    for own in records:
        check_records(own, questions)
    return records


def _series(described: list[tuple[Table, Recipe]], questions: Questions) -> list[Reading]:
    records = _records(described, questions)
    start_or_end([(str(own.table), own.recipe, own.times) for own in records], questions)
    return [to_series(own, questions) for own in records]


def read(inputs: Iterable[Input], given: Recipe, exports: Iterable[Input] = ()) -> Reading:
    """One input, from all its files. `exports` hold the energy that the meters fed in."""
    with Questions(given.model_copy(update={"all_exports": True})) as apart:
        fed_in = _series(describe(read_tables(exports, apart), apart), apart)
    with Questions(given, apart.notes) as questions:
        described = describe(read_tables(inputs, questions), questions)
        if given.kind == "sales":
            reading = to_sales(_records(described, questions), questions)
        else:
            reading = join(_series(described, questions), fed_in, questions)
            check_series(reading, questions)
        for role in ("temperature", "forecast"):
            beside = [(table, recipe.beside(role)) for table, recipe in described if getattr(recipe, role)]
            if beside and given.kind == "load":
                reading.beside[role] = join(_series(beside, questions), [], questions)
    reading.missing = int(reading.frame.isna().to_numpy().sum())
    reading.notes = list(dict.fromkeys(questions.notes))
    return reading
