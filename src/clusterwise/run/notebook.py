"""What a notebook uses to hand results on, and to show and save its figures, tables and findings."""

import fnmatch
import json
import os
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import matplotlib as mpl
import pandas as pd
from IPython.display import HTML, Image, Markdown, display

from clusterwise.data.catalogue import Source
from clusterwise.data.reading import Reading
from clusterwise.errors import InputError
from clusterwise.files import checksum, code_checksum, digest, write_json
from clusterwise.report import figures, latex, tables
from clusterwise.report.style import STYLES
from clusterwise.report.tables import SHOWN_ROWS
from clusterwise.report.templating import template
from clusterwise.run.draft import Draft, Output
from clusterwise.run.folder import CACHE
from clusterwise.run.paths import own_checksums
from clusterwise.run.records import by_this_code, contents, first_stale, read_records
from clusterwise.run.session import Session

# papermill takes an error of this name for a clean end. A true SystemExit would make IPython print a warning.
Stop: Any = type("SystemExit", (Exception,), {"_render_traceback_": lambda self: ["The notebook ends here."]})


def _file_name(name: str) -> str:
    if not name or name.startswith(".") or not all(letter.isalnum() or letter in "-_." for letter in name):
        raise InputError(f"{name!r} cannot name a file. Use letters, digits, - and _.")
    return name


class Notebook:
    """One notebook's results. Any cell may run again, and the results folder changes only in `finish`.

    `namespace` is the notebook's `globals()`, whose parameters are checked and put in their plain form.
    """

    def __init__(self, stage: str, namespace: dict[str, Any]) -> None:
        self._session = Session(_file_name(stage), namespace)
        self.stage = self._draft.stage
        self.out = self._session.out
        mpl.rcParams.update(STYLES[self._style].rc())

    @property
    def _draft(self) -> Draft:
        return self._session.draft

    @property
    def _style(self) -> str:
        return self._session.parameters.get("figure_style") or "thesis"

    def _keep(self, kind: str, name: str, content: Any = None, place: Path | None = None) -> None:
        self._session.check_again()
        self._draft.pending[kind, name] = Output(content, place)

    def read_from(self, *sources: Source) -> None:
        """Record the inputs' checksums, and credit those from the catalogue."""
        for source in sources:
            common = os.path.commonpath([file.absolute().parent for file in source.files])
            sums = {file.absolute().relative_to(common).as_posix(): checksum(file) for file in source.files}
            entry = {"credit": source.credit, "terms": source.terms, "sha256": sums}
            self._draft.rests_on("inputs", {source.name: entry})
        for credit, terms in {source.credit: source.terms for source in sources if source.credit}.items():
            self.say(f"Data: {credit} (terms: {terms}).")

    def understood(self, name: str, **readings: Reading | None) -> None:
        """Show how the inputs were read, as `clusterwise check` does."""
        given = {kind: reading for kind, reading in readings.items() if reading}
        facts = pd.DataFrame({kind: reading.summary() for kind, reading in given.items()}).rename_axis("what")
        notes = dict.fromkeys(note for reading in given.values() for note in reading.notes)
        self.table(name, facts, " ".join(["How the input was read.", *list(notes)[:10]]))

    def path(self, name: str) -> Path:
        """Where to write a file or folder that will end up as `name` in the results folder."""
        place = self._draft.new_place()
        if not (place / name).resolve().is_relative_to(place.resolve()):
            raise InputError(f"{name} is outside the results folder. Give a name such as data/mine.csv.")
        (place / name).parent.mkdir(parents=True, exist_ok=True)
        self._keep("file", name, place=place)
        return place / name

    def page(self, name: str, text: str) -> None:
        """Write a further page of the report."""
        self.path(name).write_text(text, encoding="utf-8")

    def save(self, name: str, content: pd.DataFrame | dict[str, Any]) -> None:
        """Hand a table or a few settings on to later notebooks."""
        place = self._draft.new_place()
        (place / "data").mkdir()
        if isinstance(content, dict):
            write_json(content, place / f"data/{_file_name(name)}.json", indent=None)
        else:
            content.to_parquet(place / f"data/{_file_name(name)}.parquet")
        self._keep("data", name, place=place)

    def stages(self, number: str) -> list[str]:
        """The stages of one notebook whose results are up to date."""
        records = by_this_code(read_records(self.out))
        return [stage for stage in records if stage.split("_")[0] == number and not first_stale(stage, records)]

    def load(self, name: str, stage: str) -> Any:
        """What `stage` handed on, provided that it and everything before it are up to date."""
        records = by_this_code(read_records(self.out))
        stale = first_stale(stage, records)
        files = [] if stale else records[stage]["files"]
        found = [self.out / file for file in (f"data/{name}.parquet", f"data/{name}.json") if file in files]
        if not found or not found[0].exists():
            number, _, model = (stale or stage).partition("_")
            how = f" with load_model = {model}" if model else ""
            raise InputError(f"Results are missing or out of date. Run notebook {number}{how} first.")
        self._draft.rests_on("needs", {stage: records[stage]["fingerprint"]})
        return pd.read_parquet(found[0]) if found[0].suffix == ".parquet" else json.loads(found[0].read_bytes())

    def tables(self, pattern: str) -> dict[str, pd.DataFrame]:
        """The other notebooks' up-to-date tables whose names match a pattern, such as *_scores."""
        records = by_this_code(read_records(self.out))
        found: dict[str, pd.DataFrame] = {}
        for stage, record in records.items():
            names = fnmatch.filter(contents("table", record), pattern)
            if names and stage != self.stage and not first_stale(stage, records):
                self._draft.rests_on("needs", {stage: record["fingerprint"]})
                found |= {name: pd.read_csv(self.out / f"tables/{name}.csv") for name in names}
        return found

    def remember(self, key: str, compute: Callable[[], pd.DataFrame]) -> pd.DataFrame:
        """`compute()`, or its result from an interrupted run of the same code on the same inputs."""
        cell, source = self._draft.running_cell()
        sources = sorted((self._draft.sources | {cell: source}).values())
        basis = self._draft.basis
        own = own_checksums(self._session.parameters)
        name = digest([key, code_checksum(), sources, basis["parameters"], basis["needs"], own])
        path = self._session.lasting_folder / CACHE / f"{name}.parquet"
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            compute().to_parquet(path.with_suffix(".partial"))
            path.with_suffix(".partial").replace(path)
        return pd.read_parquet(path)

    def say(self, *sentences: str) -> None:
        if any(sentences):
            display(Markdown(tables.markdown_text(" ".join(filter(None, sentences)))))

    def finding(self, question: str, *answer: str, see: str | list[str] | None = None, attention: bool = False) -> None:
        """Answer a question at the top of the report. `see` names the figures and tables that show it."""
        text = " ".join(filter(None, answer))
        shown_by = [see] if isinstance(see, str) else list(see or [])
        self._keep("finding", question, {"text": text, "see": shown_by, "attention": bool(attention)})
        display(Markdown(f"**{tables.markdown_text(question)}** {tables.markdown_text(text)}"))

    def numbers(self, values: dict[str, Any]) -> None:
        """Headline numbers, for numbers.json and the LaTeX macros."""
        for name, value in values.items():
            if not pd.isna(value):
                self._keep("number", name, value.item() if hasattr(value, "item") else value)

    def claim(self, name: str, ours: str, holds: Any) -> None:
        """Our result on a claim in data/published. `holds` is None where these data cannot test it."""
        self._keep("claim", name, {"ours": ours, "holds": None if holds is None else bool(holds)})

    def show(self, table: pd.DataFrame, rows: int = 12) -> None:
        display(HTML(template("table.html").render(table=tables.preview(table, rows))))

    def table(self, name: str, table: pd.DataFrame, caption: str, rows: int = SHOWN_ROWS) -> None:
        """Save a table as CSV and LaTeX, and show its first `rows`. With few or none, the report only links to it."""
        table = table.reset_index(drop=table.index.names == [None] and table.index.dtype == int)
        content = {"caption": caption, "linked_only": rows <= 12, **tables.preview(table)}
        place = self._draft.new_place()
        tables.write_csv(table, place / f"tables/{_file_name(name)}.csv")
        latex.write_table(name, content, place, self._style)
        self._keep("table", name, content, place)
        self.say(caption)
        self.show(table, rows or 5)

    def figure(self, name: str, figure: Any, caption: str) -> None:
        """Style, save and show any matplotlib figure, or the one that a seaborn grid or an axes belongs to."""
        from matplotlib import pyplot

        figure = figure.figure
        pyplot.close(figure)  # Jupyter would show it a second time
        place = self._draft.new_place()
        with figures.font_advice(self.say):
            figures.keep_drawing(figure, _file_name(name), place)
        self._show_figure(name, {"kind": figures.DRAWN, "caption": caption}, place)

    def plot(self, name: str, kind: str, data: pd.DataFrame, caption: str, **options: Any) -> None:
        """Draw a tidy table as one of the shared kinds in `report.plots`, and save and show it."""
        place = self._draft.new_place()
        figures.keep_table(data, _file_name(name), place)
        self._show_figure(name, {"kind": kind, "options": options, "caption": caption}, place)

    def _show_figure(self, name: str, about: dict[str, Any], place: Path) -> None:
        with figures.font_advice(self.say):
            png = figures.draw(name, about, place, self._style, bool(self._session.parameters.get("figure_svg")))[0]
        self._keep("figure", name, about, place)
        display(Image((place / png).read_bytes(), width=int(110 * STYLES[self._style].width), alt=name))
        self.say(about["caption"])

    def finish(self, *, early: bool = False) -> None:
        """Put this notebook's results in the results folder, and bring its report up to date."""
        record = self._session.publish(early)
        self._draft.finished = set(self._draft.cells)
        if self._session.alone:
            shutil.rmtree(self.out / CACHE, ignore_errors=True)
        for kind in ("table", "figure"):
            names = [output["name"] for output in record["outputs"] if output["kind"] == kind]
            self.say(f"In {kind}s/: {', '.join(names)}." if names else "")
        self.say(f"The report is {self._session.shown_folder}/index.html." if self._session.alone else "")

    def stop(self, question: str = "", *answer: str) -> None:
        """Finish, with a last finding if there is one, so that no further cell runs."""
        if question:
            self.finding(question, *answer)
        self.finish(early=True)
        raise Stop
