"""Redraws the figures of format 1 results whose kinds the notebooks now draw themselves."""

from typing import Any

import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure

from clusterwise.report.panels import annotate, panels
from clusterwise.report.style import Style


def heatmap(data: pd.DataFrame, style: Style, x: str, y: str, value: str, digits: int = 0) -> Figure:
    figure, [(ax, _)] = panels(data, style, None)
    grid = data.pivot(index=y, columns=x, values=value)
    sns.heatmap(grid, ax=ax, cmap="cividis", annot=True, fmt=f",.{digits}f", cbar_kws={"label": value})
    return figure


def scatter3d(data: pd.DataFrame, style: Style, axes: list[str], hue: str, panel: str) -> Figure:
    figure, parts = panels(data, style, panel, style.columns - 1, 17, subplot_kw={"projection": "3d"})
    legend = {}
    ax: Any
    for ax, part in parts:
        for name, points in part.groupby(hue):
            legend[name] = ax.scatter(*points[axes].to_numpy().T, s=2, rasterized=True)
        ax.set(xlabel=axes[0], ylabel=axes[1], zlabel=axes[2])
        ax.locator_params(nbins=3)
        ax.set_box_aspect(None, zoom=0.8)
    return annotate(figure, style, "", "", legend)


def hexmap(data: pd.DataFrame, style: Style, value: str) -> Figure:
    figure, [(ax, _)] = panels(data, style, None, height=17)
    unit_width = 13 * style.font / data["y"].nunique()
    palette = "cividis" if pd.api.types.is_numeric_dtype(data[value]) else None
    sns.scatterplot(
        data.sort_values(value), x="x", y="y", hue=value, marker="h", s=2 * unit_width**2, palette=palette, ax=ax
    )
    sns.move_legend(ax, "center left", bbox_to_anchor=(1, 0.5), markerscale=0.5)
    ax.set(aspect="equal", xticks=[], yticks=[], frame_on=False)
    ax.margins(0.1)
    return annotate(figure, style, "map units", "")


def silhouette(data: pd.DataFrame, style: Style, hue: str, value: str) -> Figure:
    figure, [(ax, _)] = panels(data, style, None)
    sns.stripplot(data, x=value, y=hue, hue=hue, jitter=False, ax=ax)
    ax.axvline(data[value].mean(), color="black", linestyle="--", linewidth=0.8)
    return annotate(figure, style, value, "")


KINDS: dict[str, Any] = {"heatmap": heatmap, "scatter3d": scatter3d, "hexmap": hexmap, "silhouette": silhouette}
