"""Several files as one input: a file for each meter, for each year, or both."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd

from clusterwise.data import clock
from clusterwise.data.reading import Reading
from clusterwise.errors import InputError
from clusterwise.reading.check import check_grid
from clusterwise.reading.questions import Questions
from clusterwise.reading.words import same_name

_DATES_AND_COPIES = r"[-_ ]*(?<!\d)(19|20)\d\d([-_]?\d\d)*(?!\d)| ?\(\d+\)$|[-_ ]+copy$"


@dataclass
class Piece:
    """The reading of one file or sheet."""

    path: Path
    sheet: str
    reading: Reading

    @property
    def stem(self) -> str:
        return f"{self.path.stem} {self.sheet}".strip()

    def name(self, label: str) -> None:
        for frame in (self.reading.frame, self.reading.exports):
            if frame is not None:
                frame.columns = [label] * frame.shape[1]


def side_by_side(frames: list[pd.DataFrame], step: int) -> pd.DataFrame:
    """Join frames with different columns on one regular index."""
    if len(frames) == 1:
        return frames[0]
    first, last = min(frame.index[0] for frame in frames), max(frame.index[-1] for frame in frames)
    if any((frame.index[0] - first).total_seconds() % (60 * step) for frame in frames):
        raise InputError(f"The series start at different minutes of their {step}-minute step. Align their stamps.")
    index = pd.date_range(first, last, freq=f"{step}min", name="time")
    values = np.hstack([frame.reindex(index).to_numpy() for frame in frames])
    return pd.DataFrame(values, index, np.concatenate([frame.columns for frame in frames]), copy=False)


def _merge(frames: list[tuple[Path, pd.DataFrame]], step: int, questions: Questions) -> pd.DataFrame:
    """Join files: different series side by side, the same series one after another."""
    first, last = min(frame.index[0] for _, frame in frames), max(frame.index[-1] for _, frame in frames)
    columns = pd.Index(list(dict.fromkeys(name for _, frame in frames for name in frame.columns)))
    cells = (last - first) // pd.Timedelta(minutes=step) * len(columns)
    check_grid(frames[0][0], first, last, cells, sum(frame.size for _, frame in frames))
    timezone, additive = frames[0][1].index.tz, questions.given.kind == "meters"
    frames = [(path, clock.regrid(frame.tz_convert(timezone), step, additive)) for path, frame in frames]
    if sum(frame.shape[1] for _, frame in frames) == len(columns):
        return side_by_side([frame for _, frame in frames], step)
    index = side_by_side([frame.iloc[:, :0] for _, frame in frames], step).index
    values = np.full((len(index), len(columns)), np.nan)
    frames.sort(key=lambda own: own[1].index[-1])
    for path, frame in frames:
        place = np.ix_(index.get_indexer(frame.index), columns.get_indexer(frame.columns))
        clashes = np.argwhere(np.abs(values[place] - frame.to_numpy()) > 1e-9)
        if len(clashes) and questions.given.repeats != "once":
            time, name = frame.index[clashes[0, 0]], frame.columns[clashes[0, 1]]
            other = next(own for own, earlier in frames if name in earlier and time in earlier[name].dropna())
            cause = f"different values of {name!r} for {time}. Remove one, or trust the file that runs on longer."
            questions.ask(f"{other} and {path}", cause, {"repeats": "once"})
        values[place] = np.where(frame.isna(), values[place], frame)
    return pd.DataFrame(values, index, columns, copy=False)


def _could_be_one(pieces: list[Piece]) -> bool:
    """Whether the files follow each other, or mostly agree where they overlap."""
    series = sorted((piece.reading.frame.iloc[:, 0] for piece in pieces), key=lambda own: own.index[0])
    differences = ((later - earlier).dropna().abs() for earlier, later in pairwise(series))
    return all(len(own) < 3 or (own < 1e-9).mean() > 0.8 for own in differences)


def _name_meters(pieces: list[Piece], questions: Questions) -> None:
    """A file that does not name its meter gives it its own name: home_2022.csv and home_2023.csv hold `home`."""
    alike, answer = defaultdict(list), questions.given.files
    for piece in pieces:
        alike[re.sub(_DATES_AND_COPIES, "", piece.stem), piece.path.parent].append(piece)
    groups = list(alike.values())
    in_doubt = len(groups) > 1 and _could_be_one([group[0] for group in groups])
    stems = Counter(piece.stem for piece in pieces)
    for (name, folder), group in alike.items():
        is_one = len(group) > 1 and answer != "separate" and _could_be_one(group)
        in_doubt |= not is_one and len({piece.reading.frame.index[0] for piece in group}) > 1
        for piece in group:
            label = (name or folder.name) if is_one else piece.stem
            label = f"{folder.name}/{label}" if stems[piece.stem] > 1 else label
            piece.name(pieces[0].path.parent.absolute().name if answer == "one_meter" else label)
    if in_doubt and answer is None:
        cause = f"this and {pieces[-1].stem} name no meter, and could be downloads of the same one."
        questions.ask(pieces[0].path, cause, {"files": "one_meter"}, {"files": "separate"})


def join(pieces: list[Piece], exports: list[Piece], questions: Questions) -> Reading:
    """`exports` are the files of `meters_exports`."""
    _name_meters([piece for piece in pieces if list(piece.reading.frame.columns) == [""]], questions)
    found = {piece.reading.unit: piece.path for piece in pieces}
    if len(found) > 1:
        raise InputError("The files differ in unit: " + "; ".join(f"{p} is {u}" for u, p in found.items()) + ".")
    step = int(np.gcd.reduce([clock.step_of(piece.reading.frame.index) for piece in pieces]))
    used = [(piece.path, piece.reading.frame) for piece in pieces if piece.reading.frame.shape[1]]
    fed_in = [(piece.path, piece.reading.exports) for piece in pieces + exports if piece.reading.exports is not None]
    if not used:
        raise InputError(
            f"{pieces[0].path}: holds only energy fed in. Give it as meters_exports, beside the use. "
            "If it is use, set the format's `value`, and `export_rows: {}`."
        )
    spelling: dict[str, str] = {}
    for _, frame in used:
        names = [spelling.setdefault(same_name(name), name) for name in frame.columns]
        frame.columns = names if len(set(names)) == len(names) else frame.columns
    for path, frame in fed_in:  # one site's production may have an id of its own
        only_one = next(iter(spelling.values())) if len(spelling) == frame.shape[1] == 1 else None
        names = [spelling.get(same_name(name or path.stem), only_one) for name in frame.columns]  # type: ignore[misc]
        if None in names:
            stranger = frame.columns[names.index(None)] or path.stem  # type: ignore[arg-type]
            raise InputError(f"{path}: {stranger!r} feeds energy in, but no meter has that id. Give it its meter's.")
        frame.columns = names
    frame = _merge(used, step, questions)
    return replace(
        pieces[0].reading,
        frame=frame,
        exports=_merge(fed_in, step, questions) if fed_in else None,
        missing=int(np.isnan(frame.to_numpy()).sum()),
        notes=list(dict.fromkeys(note for piece in pieces for note in piece.reading.notes)),
        files=list(dict.fromkeys(piece.path for piece in pieces + exports)),
    )
