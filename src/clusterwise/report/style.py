"""One look for every figure: print sizes, and a colour, line and marker that each series keeps everywhere."""

import re
from dataclasses import dataclass
from itertools import count
from typing import Any

from cycler import cycler

# DejaVu Sans ships with matplotlib. The others supply Chinese, Japanese and Korean, where one is installed.
_FONTS = ("DejaVu Sans", "Noto Sans CJK JP", "Noto Sans CJK SC", "Microsoft YaHei", "Yu Gothic", "Arial Unicode MS")


@dataclass(frozen=True)
class Style:
    width: float  # inches, as printed
    font: float  # points
    columns: int  # of small panels

    def rc(self) -> dict[Any, Any]:
        from matplotlib.font_manager import get_font_names

        sizes = ["font.size", "axes.labelsize", "axes.titlesize", "figure.labelsize", "legend.title_fontsize"]
        small = ["xtick.labelsize", "ytick.labelsize", "legend.fontsize"]
        return {
            **dict.fromkeys(sizes, self.font),
            **dict.fromkeys(small, self.font - 1),
            "font.family": [font for font in _FONTS if font in get_font_names()],
            "figure.figsize": (self.width, 23 * self.font / 72),
            "figure.constrained_layout.use": True,
            "figure.titlesize": self.font,
            "axes.prop_cycle": cycler(color=COLOURS),
            "image.cmap": "cividis",
            "pdf.fonttype": 42,
            "svg.hashsalt": "clusterwise",
            "text.parse_math": False,  # a $ in a customer's name is a dollar sign
            "axes.spines.top": False,
            "axes.spines.right": False,
            "axes.linewidth": 0.6,
            "axes.axisbelow": True,
            "axes.formatter.useoffset": False,
            "axes.formatter.limits": (-5, 9),
            "grid.color": "#e6e6e6",
            "grid.linewidth": 0.5,
            "lines.linewidth": self.font / 8,
            "lines.markersize": self.font / 2.4,
            "hatch.linewidth": 0.5,
            "legend.frameon": False,
            "date.converter": "concise",
        }


STYLES = {
    "thesis": Style(5.9, 9, 3),
    "single_column": Style(3.4, 7, 2),
    "double_column": Style(7.0, 8, 3),
    "slides": Style(10.0, 14, 3),
}
# Okabe and Ito's colours, then three of Tol's. Lines, markers and hatches tell the series apart in grey.
COLOURS = [
    "#0072B2",
    "#E69F00",
    "#009E73",
    "#D55E00",
    "#CC79A7",
    "#56B4E9",
    "#332288",
    "#999933",
    "#882255",
    "#777777",
]
NEUTRAL = "#9fb3c1"
_LINES = [
    "-",
    "--",
    "-.",
    ":",
    (0, (5, 1)),
    (0, (3, 1, 1, 1, 1, 1)),
    (0, (8, 1.5, 2, 1.5)),
    (0, (7, 3)),
    (0, (2, 1)),
    (0, (1, 1)),
]
_MARKERS = "os^DvPX<>*"
_HATCHES = ["", "////", "....", "xxxx", "\\\\\\\\", "----", "++++", "oo", "||||", "**"]
_SLOTS = [
    "recommended forecast fixed cost_segments K-Means som_kmeans",
    "kmeans_per_cluster paper_best fcm_bp spot shape_segments FCM",
    "kmeans_label hourly_ridge theta day_night own_bills",
    "fcm_label gradient_boosting ets seasonal two_clusters",
    "plain_mlp no_clusters one_for_all",
    "last_week seasonal_naive",
    "fcm_per_cluster operator croston",
    "yearly_mean",
    "zeros",
    "persistence naive random",
]
_SLOT_OF = {name: slot for slot, names in enumerate(_SLOTS) for name in names.split()}


def _own_slot(name: str) -> int | None:
    if numbered := re.match(r"(?:cluster|(?:sub)?segment) (\d+)", name):
        return (int(numbered[1]) - 1) % len(COLOURS)
    return _SLOT_OF.get(name)


def colour(name: object) -> str:
    """The colour that a model, contract or numbered cluster has in every figure. Any other name is grey."""
    slot = _own_slot(str(name))
    return NEUTRAL if slot is None else COLOURS[slot]


def looks(names: list[str]) -> dict[str, dict[str, Any]]:
    """A look for each series of one figure: its own where it has one and that is free, else the next free one."""
    slots: dict[str, int] = {}
    for name in names:
        slot = _own_slot(name)
        if slot is not None and slot not in slots.values():
            slots[name] = slot
    free = (slot % len(COLOURS) for slot in count() if slot not in slots.values())
    result: dict[str, dict[str, Any]] = {}
    for name in names:
        if name == "actual":
            result[name] = {"color": "black", "linestyle": "-", "marker": ".", "hatch": ""}
            continue
        slot = slots[name] if name in slots else next(free)
        result[name] = {
            "color": COLOURS[slot],
            "linestyle": _LINES[slot],
            "marker": _MARKERS[slot],
            "hatch": _HATCHES[slot],
        }
    return result
