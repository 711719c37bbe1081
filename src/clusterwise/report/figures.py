"""Figures as files, and what is kept under data/figures so that they can be restyled without refitting."""

import shutil
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib as mpl
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.ticker import LogFormatter, LogFormatterMathtext

from clusterwise.report import plots
from clusterwise.report.style import STYLES

DRAWN = "drawn"  # the kind of a figure that a cell drew itself
_DPI = 200
# Without dates and versions, the same figure is the same file.
_METADATA: dict[str, Any] = {"png": {"Software": None}, "pdf": {"CreationDate": None}, "svg": {"Date": None}}


def _save(figure: Figure, stem: Path, suffixes: list[str]) -> None:
    stem.parent.mkdir(parents=True, exist_ok=True)
    engine = figure.get_layout_engine()
    figure.set_dpi(_DPI)
    if engine:
        engine.execute(figure)
    with mpl.rc_context({"figure.constrained_layout.use": False}):
        figure.set_layout_engine(None)  # the layout is solved, and with an engine each file is drawn twice
        for suffix in suffixes:
            figure.savefig(f"{stem}.{suffix}", dpi=_DPI, metadata=_METADATA[suffix])
    figure.set_layout_engine(engine)


def keep_table(data: pd.DataFrame, name: str, folder: Path) -> None:
    """Keep the table behind a figure of a shared kind. Times stay on their local clock."""
    times = {column: data[column].dt.tz_localize(None) for column in data.select_dtypes("datetimetz")}
    (folder / "data/figures").mkdir(parents=True, exist_ok=True)
    data.assign(**times).reset_index(drop=True).to_parquet(folder / f"data/figures/{name}.parquet")


def _plain_log_ticks(figure: Figure) -> None:
    """A $ in a label is a dollar sign here, so log axes cannot use their usual formulas."""
    for axis in [axis for ax in figure.axes for axis in (ax.xaxis, ax.yaxis)]:
        if isinstance(axis.get_major_formatter(), LogFormatterMathtext):
            axis.set_major_formatter("{x:g}")
            axis.set_minor_formatter(LogFormatter())


def keep_drawing(figure: Figure, name: str, folder: Path) -> None:
    """Keep a figure that a cell drew in every style, since the cell is not there to draw it again.

    Each copy has its style's width. Its text and its height grow with the style's type size.
    """
    if figure.get_layout_engine() is None:
        figure.set_layout_engine("constrained")
    _plain_log_ticks(figure)
    width, height = figure.get_size_inches()
    font = mpl.rcParams["font.size"]
    texts = {text: text.get_fontsize() for text in figure.findobj(Text)}

    def resize(new_width: float, factor: float) -> None:
        figure.set_size_inches(new_width, height * factor)
        for text, size in texts.items():
            text.set_fontsize(float(size) * factor)

    try:
        for style_name, style in STYLES.items():
            resize(style.width, style.font / font)
            with mpl.rc_context(style.rc()):
                _save(figure, folder / "data/figures" / style_name / name, list(_METADATA))
    finally:
        resize(width, 1)


def draw(name: str, about: dict[str, Any], folder: Path, style: str, svg: bool) -> list[str]:
    """Write a kept figure to figures/ in one style. Returns the files' names."""
    suffixes = ["png", "pdf", "svg"] if svg else ["png", "pdf"]
    (folder / "figures").mkdir(exist_ok=True)
    if about["kind"] == DRAWN:
        for suffix in suffixes:
            shutil.copyfile(folder / f"data/figures/{style}/{name}.{suffix}", folder / f"figures/{name}.{suffix}")
    else:
        kinds = plots.KINDS
        if about["kind"] not in kinds:
            from clusterwise.report.format1 import KINDS as kinds
        data = pd.read_parquet(folder / f"data/figures/{name}.parquet")
        with mpl.rc_context(STYLES[style].rc()):
            _save(kinds[about["kind"]](data, STYLES[style], **about["options"]), folder / "figures" / name, suffixes)
    return [f"figures/{name}.{suffix}" for suffix in suffixes]


@contextmanager
def font_advice(tell: Callable[[str], Any]) -> Iterator[None]:
    """Turn matplotlib's warning for each missing character into one sentence, and pass other warnings on."""
    with warnings.catch_warnings(record=True) as caught:
        yield
    others = [warning for warning in caught if "Glyph" not in str(warning.message)]
    if len(others) < len(caught):
        tell(
            "No installed font has all of this figure's characters. For Chinese, Japanese or Korean, install "
            "Noto Sans CJK and delete matplotlib's font cache."
        )
    for message in dict.fromkeys(str(warning.message) for warning in others):
        warnings.warn(message, stacklevel=3)
