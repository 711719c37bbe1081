"""Tables and numbers for a manuscript, with users' text kept as text."""

import re
import textwrap
from pathlib import Path
from typing import Any

from clusterwise.report.style import STYLES
from clusterwise.report.tables import for_people
from clusterwise.report.templating import template
from clusterwise.report.text import latex_caption, latex_text

_DIGIT_NAMES = ["Zero", "One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine"]
_CHARACTERS_PER_INCH = 17  # of Latin Modern at \footnotesize, on average
_COLUMN_GAP = 2  # in characters
_PAGE_LINES = 44
_MOST_SHRINKING = 1.25  # a table up to this much too wide is scaled down, which reads better than a split one


def _column_width(cells: list[str], title: str, numeric: bool, line: int) -> int:
    """In characters. Headings and long text are wrapped, and numbers never are."""
    longest = max(map(len, cells), default=0)
    narrowest_title = max(*map(len, title.split() or [""]), len(title) // 3 + 2)
    return max(narrowest_title, longest if numeric else min(longest, line // 3))


def _blocks(widths: list[int], keys: int, line: int) -> list[list[int]]:
    """Split the columns into blocks that fit the line. Each block repeats the first `keys` columns."""
    blocks = [list(range(keys))]
    for column in range(keys, len(widths)):
        used = sum(widths[number] + _COLUMN_GAP for number in blocks[-1])
        if used + widths[column] > _MOST_SHRINKING * line and len(blocks[-1]) > keys:
            blocks.append(list(range(keys)))
        blocks[-1].append(column)
    return blocks


def _cell(text: str, width: int, side: str, anchor: str) -> str:
    if side == "r":
        text = re.sub(r"^-(?=\d)", "−", text)
    lines = [latex_text(line) for line in textwrap.wrap(text, width, max_lines=12, placeholder="…")]
    if len(lines) < 2:
        return "".join(lines)
    return rf"\begin{{tabular}}[{anchor}]{{@{{}}{side}@{{}}}}" + r"\\ ".join(lines) + r"\end{tabular}"


def _tabular(shown: dict[str, Any], widths: list[int], columns: list[int]) -> str:
    sides = ["r" if numeric else "l" for numeric in shown["numeric"]]

    def row(cells: list[str], anchor: str) -> str:
        return " & ".join(_cell(cells[number], widths[number], sides[number], anchor) for number in columns) + r" \\"

    lines = [rf"\begin{{tabular}}{{@{{}}{''.join(sides[number] for number in columns)}@{{}}}}", r"\toprule"]
    lines += [row(shown["columns"], "b"), r"\midrule", *(row(cells, "t") for cells in shown["rows"])]
    if shown["more"]:
        lines.append(rf"\multicolumn{{{len(columns)}}}{{@{{}}l}}{{and {shown['more']:,} more rows}} \\")
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}"])


def write_table(name: str, table: dict[str, Any], folder: Path, style: str, prefix: str | None = None) -> None:
    """A preview and its caption as booktabs floats that fit the style's text width and a page's height."""
    shown = for_people(table)
    line = int(STYLES[style].width * _CHARACTERS_PER_INCH)
    widths = [
        _column_width([row[number] for row in shown["rows"]], title, shown["numeric"][number], line)
        for number, title in enumerate(shown["columns"])
    ]
    keys = _key_count(shown)
    pages = _pages(shown["rows"], widths)
    tabulars = [
        _tabular(shown | {"rows": rows, "more": shown["more"] if rows is pages[-1] else 0}, widths, columns)
        for columns in _blocks(widths, keys, line)
        for rows in pages
    ]
    label = f"{prefix}:{name}" if prefix else name
    content = template("table.tex").render(name=label, caption=latex_caption(table["caption"]), tabulars=tabulars)
    (folder / f"tables/{name}.tex").unlink(missing_ok=True)  # it may be a link to the file of earlier results
    (folder / f"tables/{name}.tex").write_text(content, encoding="utf-8")


def _key_count(shown: dict[str, Any]) -> int:
    """How many leading columns it takes to tell the rows apart."""
    for count in range(1, min(4, len(shown["columns"]))):
        if len({tuple(row[:count]) for row in shown["rows"]}) == len(shown["rows"]):
            return count
    return 1


def _pages(rows: list[list[str]], widths: list[int]) -> list[list[list[str]]]:
    pages: list[list[list[str]]] = [[]]
    lines = 0
    for row in rows:
        height = max(1, *(len(textwrap.wrap(cell, width)) for cell, width in zip(row, widths, strict=True)))
        if lines + height > _PAGE_LINES and pages[-1]:
            pages.append([])
            lines = 0
        pages[-1].append(row)
        lines += height
    return pages


def macro_name(name: str, prefix: str | None = None) -> str:
    """LaTeX allows only letters.

    >>> macro_name("coverage_90_hour")
    'cwCoverageNineZeroHour'
    """
    words = "".join(word.capitalize() for word in re.findall("[a-zA-Z0-9]+", name))
    return (prefix or "cw") + re.sub(r"\d", lambda digit: _DIGIT_NAMES[int(digit[0])], words)


def number_text(value: Any) -> str:
    """Three significant digits, or all those of a larger whole part.

    >>> [number_text(value) for value in (0.56012, 2.0, 12.345, 1690.3, 2019)]
    ['0.560', '2.00', '12.3', '1,690', '2019']
    """
    if isinstance(value, float):
        decimals = max(0, 2 - int(f"{value:.2e}".partition("e")[2] or 0))
        return f"{value:z,.{decimals}f}".replace("-", "−")
    return str(value).replace("-", "−") if isinstance(value, int) else str(value)


def write_macros(numbers: dict[str, Any], path: Path, prefix: str | None = None) -> None:
    macros = {macro_name(name, prefix): latex_text(number_text(value)) for name, value in numbers.items()}
    path.write_text("".join(f"\\newcommand{{\\{name}}}{{{text}}}\n" for name, text in macros.items()), encoding="utf-8")
