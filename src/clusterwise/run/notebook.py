"""What a notebook uses to hand results on, and to show and save its figures, tables and findings."""

import fnmatch
import html
import json
import os
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import quote

import matplotlib as mpl
import pandas as pd
from IPython.display import HTML, Image, Markdown, display

from clusterwise.data.catalogue import Source
from clusterwise.data.inputs import Input, read_input
from clusterwise.data.meters import Meters
from clusterwise.data.reading import Reading
from clusterwise.errors import InputError
from clusterwise.estimators import described, rebuilt
from clusterwise.files import checksum, digest, relative, top_folder, write_json
from clusterwise.report import figures, tables
from clusterwise.report.records import Record, contents, read_records
from clusterwise.report.style import STYLES
from clusterwise.report.templating import template
from clusterwise.report.text import markdown_caption, markdown_text
from clusterwise.run import basis, hooks, kernel
from clusterwise.run.draft import Draft, Output, new_place
from clusterwise.run.folder import CACHE
from clusterwise.run.inputs import account_of
from clusterwise.run.project import number_of, numbered
from clusterwise.run.publish import publish
from clusterwise.run.settings import is_table

_MOST_NOTES = 10
_METERS = "data/meters"  # their parts, which are too many to save twice


def _file_name(name: str) -> str:
    if not name or name.startswith(".") or not all(letter.isalnum() or letter in "-_." for letter in name):
        raise InputError(f"{name!r} cannot name a file. Use letters, digits, - and _.")
    return name


class Notebook:
    """One notebook's results. Any cell may run again, and the results folder changes only in `finish`.

    `namespace` is the notebook's `globals()`, whose parameters are checked and put in their plain form.
    """

    def __init__(self, stage: str, namespace: dict[str, Any]) -> None:
        self._session = hooks.start(_file_name(stage), namespace)
        self.stage = self._session.stage
        self._borrowed: dict[str, str] = {}  # the cells of other notebooks that have run here
        mpl.rcParams.update(STYLES[self._style].rc())

    @property
    def out(self) -> Path:
        return self._session.out

    @property
    def _draft(self) -> Draft:
        return self._session.draft

    @property
    def _style(self) -> str:
        return self._session.parameters.get("figure_style") or "thesis"

    def _keep(self, kind: str, name: str, content: Any = None, place: Path | None = None) -> None:
        hooks.check(self._session)
        self._draft.pending[kind, name] = Output(content, place)

    def read(self, kind: str, *, table: bool = True, **others: Any) -> Input:
        """Read the load, meters, prices or sales that the parameters name, and show how they were understood.

        `others` stand in for parameters. Without `table`, only the repairs and assumptions are shown.
        """
        session = self._session
        hooks.check(session)
        frames = {name: session.namespace[name] for name in session.variables if is_table(session.namespace[name])}
        parts = None
        if kind == "meters":  # other meters than the notebook's own are not handed on
            parts = new_place(self.out) if "meters" in others else self.path(_METERS)
        given = read_input(kind, session.parameters | frames | others, parts)
        for source in given.sources:
            if source.credit:
                session.sources |= account_of(source)
        credits = {source.credit: source.terms for source in given.sources if source.credit}
        notes = list(dict.fromkeys(given.reading.notes))
        if len(notes) > _MOST_NOTES:
            notes[_MOST_NOTES:] = [f"`clusterwise check` lists {len(notes) - _MOST_NOTES:,} more."]
        if table:
            self.say(*(f"Data: {credit} (terms: {terms})." for credit, terms in credits.items()))
            facts = pd.DataFrame({name: reading.summary() for name, reading in given.readings.items()})
            self.table(f"{kind}_reading", facts.rename_axis("what"), "How the input was read.")
        if notes and (table or session.parameters.get("forecast_only")):
            question = f"What was repaired or assumed in {given.name}?"
            self.finding(question, *notes, attention=session.parameters.get("forecast_only", False))
        else:
            self.say(*notes)
        return given

    def read_from(self, *sources: Source) -> None:
        """Record the inputs' checksums, and credit those from the catalogue."""
        for source in sources:
            common = os.path.commonpath([file.absolute().parent for file in source.files])
            sums = {file.absolute().relative_to(common).as_posix(): checksum(file) for file in source.files}
            entry = {"credit": source.credit, "terms": source.terms, "sha256": sums}
            self._session.sources[source.name] = entry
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
        place = new_place(self.out)
        if not (place / name).resolve().is_relative_to(place.resolve()):
            raise InputError(f"{name} is outside the results folder. Give a name such as data/mine.csv.")
        (place / name).parent.mkdir(parents=True, exist_ok=True)
        self._keep("file", name, place=place)
        return place / name

    def page(self, name: str, text: str) -> None:
        """Write a further page of the report. It takes the place of an earlier notebook's page of that name."""
        self.path(f"data/pages/{self.stage}/{name}").write_text(text, encoding="utf-8")

    def save(self, name: str, content: Any) -> None:
        """Hand a table, the meters, an unfitted model or a dict of settings and models on to later notebooks."""
        place = new_place(self.out)
        stem = place / "data" / _file_name(name)
        stem.parent.mkdir()
        if isinstance(content, pd.DataFrame | pd.Series):
            pd.DataFrame(content).to_parquet(f"{stem}.parquet")
        elif isinstance(content, Meters):
            write_json({_METERS: content.layout}, Path(f"{stem}.json"), indent=None)
        else:
            write_json(described(content), Path(f"{stem}.json"), indent=None)
        self._keep("data", name, place=place)

    def _current(self) -> dict[str, Record]:
        records = read_records(self.out)
        return {stage: record for stage, record in records.items() if not self._session.stale(stage, records)}

    def stages(self, number: str) -> list[str]:
        """The stages of one notebook whose results are up to date."""
        return [stage for stage in self._current() if number_of(stage) == number]

    def load(self, name: str, stage: str) -> Any:
        """What `stage` handed on, provided that it and everything before it are up to date."""
        hooks.check(self._session)
        orders = self._session.orders
        if orders and number_of(stage) in numbered().keys() - orders.stages:
            self._keep("lack", stage)
            self.stop()
        records = read_records(self.out)
        if stale := self._session.stale(stage, records):
            number, _, model = stale.partition("_")
            how = f" with load_model = {model}" if model else ""
            raise InputError(f"Results are missing or out of date. Run notebook {number}{how} first, to its end.")
        saved = {output["name"]: output["files"] for output in records[stage]["outputs"] if output["kind"] == "data"}
        if name not in saved or not (self.out / saved[name][0]).exists():
            raise InputError(f"Notebook {stage} has left no {name!r}. It hands on: {', '.join(saved) or 'nothing'}.")
        self._session.needs[stage] = records[stage]["fingerprint"]
        path = self.out / saved[name][0]
        if path.suffix == ".parquet":
            return pd.read_parquet(path)
        content = json.loads(path.read_bytes())
        if _METERS in content:
            return Meters(self.out / _METERS, content[_METERS], self._session.parameters.get("scheduler"))
        return rebuilt(content)

    def model(self, name: str, number: str) -> Any:
        """The model that another notebook saved. If it has saved none here, its cell with this tag defines it."""
        if number in self.stages(number) and name in contents("data", read_records(self.out)[number]):
            return self.load(name, number)
        notebook = numbered()[number]
        namespace = notebook.defaults() | self._session.parameters
        self._borrowed[name] = notebook.cells[notebook.tagged[name]]
        exec(self._borrowed[name], namespace)
        return namespace[name]

    def tables(self, pattern: str, folder: str | None = None) -> dict[str, pd.DataFrame]:
        """The other notebooks' up-to-date tables, or those of another results folder, with names such as *_scores."""
        if folder:
            if not (top_folder() / folder / "tables").is_dir():
                raise InputError(f"{folder} is not a results folder. Give one such as reports/greece.")
            return {
                path.stem: pd.read_csv(path) for path in sorted((top_folder() / folder).glob(f"tables/{pattern}.csv"))
            }
        found: dict[str, pd.DataFrame] = {}
        for stage, record in self._current().items():
            names = fnmatch.filter(contents("table", record), pattern)
            if names and stage != self.stage and self.stage not in record["needs"]:
                self._session.needs[stage] = record["fingerprint"]
                found |= {name: pd.read_csv(self.out / f"tables/{name}.csv") for name in names}
        return found

    def remember(self, key: str, compute: Callable[[], pd.DataFrame]) -> pd.DataFrame:
        """`compute()`, or its result from an interrupted run of the same code on the same inputs."""
        session = self._session
        cell, source = self._draft.running()
        sources = [self._draft.cells[other].source for other in self._draft.above(cell) if other in self._draft.cells]
        made_from = [basis.code_checksum(), sources, source, self._borrowed]
        made_from += [session.parameters, session.needs, session.checksums]
        path = session.home / CACHE / f"{digest([key, made_from])}.parquet"
        if not path.exists():
            result = compute()
            hooks.check(session)
            path.parent.mkdir(parents=True, exist_ok=True)
            result.to_parquet(path.with_suffix(".partial"))
            path.with_suffix(".partial").replace(path)
        return pd.read_parquet(path)

    def say(self, *sentences: str) -> None:
        if any(sentences):
            display(Markdown(markdown_text(" ".join(filter(None, sentences)))))

    def finding(
        self,
        question: str,
        *answer: Any,
        see: str | list[str] | None = None,
        attention: bool = False,
        headline: bool = False,
    ) -> None:
        """Answer a question in the report. `see` names the figures and tables that show it.

        The report's first screen and the command give the `headline` answers, and those that need `attention`.
        """
        text = " ".join(filter(None, map(str, answer)))
        shown_by = [see] if isinstance(see, str) else list(see or [])
        self._keep(
            "finding", question, {"text": text, "see": shown_by, "attention": bool(attention), "headline": headline}
        )
        display(Markdown(f"**{markdown_text(question)}** {markdown_text(text)}"))

    def numbers(self, values: dict[str, Any]) -> None:
        """Headline numbers, for numbers.json and the LaTeX macros."""
        for name, value in values.items():
            if not pd.isna(value):
                self._keep("number", name, value.item() if hasattr(value, "item") else value)

    def claim(self, name: str, ours: str, holds: Any) -> None:
        """Our result on a claim in data/published. `holds` may be "inconclusive", or None if these data cannot say."""
        self._keep("claim", name, {"ours": ours, "holds": holds if holds in (None, "inconclusive") else bool(holds)})

    def show(self, table: pd.DataFrame, rows: int = 12) -> None:
        display(HTML(template("table.html").render(table=tables.preview(table, rows))))

    def table(
        self, name: str, table: pd.DataFrame, caption: str, long: bool = False, columns: list[str] | None = None
    ) -> None:
        """Save and show a table. Pages show five rows of a `long` one, and only the `columns` given."""
        table = table.reset_index(drop=table.index.names == [None] and table.index.dtype == int)
        shown = table[columns] if columns else table
        place = new_place(self.out)
        tables.write_csv(table, place / f"tables/{_file_name(name)}.csv")
        self._keep("table", name, {"caption": caption, "linked_only": long, **tables.preview(shown)}, place)
        display(Markdown(markdown_caption(caption)))
        self.show(shown, 5 if long else tables.SHOWN_ROWS)

    def figure(self, name: str, figure: Any, caption: str) -> None:
        """Style, save and show any matplotlib figure, or the one that a seaborn grid or an axes belongs to."""
        from matplotlib import pyplot

        figure = figure.figure
        pyplot.close(figure)  # Jupyter would show it a second time
        place = new_place(self.out)
        with figures.font_advice(self.say):
            figures.keep_drawing(figure, _file_name(name), place)
        self._show_figure(name, {"kind": figures.DRAWN, "caption": caption}, place)

    def plot(self, name: str, kind: str, data: pd.DataFrame, caption: str, **options: Any) -> None:
        """Draw a tidy table as one of the shared kinds in `report.plots`, and save and show it."""
        place = new_place(self.out)
        figures.keep_table(data, _file_name(name), place)
        self._show_figure(name, {"kind": kind, "options": options, "caption": caption}, place)

    def _show_figure(self, name: str, about: dict[str, Any], place: Path) -> None:
        with figures.font_advice(self.say):
            png = figures.draw(name, about, place, self._style, bool(self._session.parameters.get("figure_svg")))[0]
        self._keep("figure", name, about, place)
        display(Image((place / png).read_bytes(), width=int(110 * STYLES[self._style].width), alt=name))
        display(Markdown(markdown_caption(about["caption"])))

    def links(self, pages: dict[str, str]) -> None:
        """Link to files of the results, by title. Inside JupyterLab, the report's own links to them cannot work."""
        orders = self._session.orders
        start = ".." if orders else relative(self.out)  # the command's executed copy lies inside the results
        listed = (f"[{markdown_text(title)}]({quote(f'{start}/{name}')})" for title, name in pages.items())
        display(Markdown(f"Open {', '.join(listed)}."))

    def show_page(self, page: str) -> None:
        """Show a whole web page in the notebook, with its own styles."""
        frame = (
            f'<div><iframe srcdoc="{html.escape(page)}" style="width: 100%; height: 50rem; border: 0"></iframe></div>'
        )
        display(HTML(frame))

    def finish(self) -> None:
        """Put this notebook's results in the results folder, and bring its report up to date."""
        hooks.check(self._session)
        cell = self._draft.accept()
        record = publish(self._session, cell)
        self._session.last_cell = cell
        for kind in ("table", "figure"):
            if names := contents(kind, record):
                self.say(f"In {kind}s/: {', '.join(names)}.")
        if not self._session.orders:
            shutil.rmtree(self.out / CACHE, ignore_errors=True)
            self.links({"the report": "index.html"})

    def stop(self, question: str = "", *answer: str) -> None:
        """Finish, with a last finding if there is one, so that no further cell runs."""
        if question:
            self.finding(question, *answer)
        self.finish()
        raise kernel.Stop
