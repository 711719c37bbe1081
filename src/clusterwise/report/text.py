"""Users' text as Markdown, HTML and LaTeX. It stays text, apart from the simple formulas of a caption."""

import html
import re
import unicodedata
from collections.abc import Callable

from latex2mathml.converter import convert
from markupsafe import Markup
from pylatexenc.latexencode import unicode_to_latex

_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "[": "{[}", "]": "{]}", "*": "{*}", "\n": " "}
)
_COMMANDS = (
    "alpha|beta|gamma|delta|epsilon|eta|theta|kappa|lambda|mu|nu|pi|rho|sigma|tau|phi|chi|psi|omega|"
    "Gamma|Delta|Theta|Lambda|Sigma|Phi|Omega|hat|bar|sqrt|frac|sum|log|min|max|times|cdot|pm|leq|geq|approx|mathrm"
)
# As in pandoc, a formula has no space inside its dollars and no digit after them, so "$5 or $6" is money.
_FORMULA = re.compile(
    rf"(?<!\w)\$(?!\s)((?:[A-Za-z0-9 _^{{}}()+\-=<>/.,']|\\(?:{_COMMANDS})(?![A-Za-z]))+)(?<!\s)\$(?!\d)"
)


def markdown_text(text: str) -> str:
    """Text that Markdown shows as it is."""
    return re.sub(r"([\\`*\[\]|$~]|(?<!\w)_|_(?!\w))", r"\\\1", html.escape(text, quote=False)).replace("\n", " ")


def latex_text(text: str) -> str:
    """pdflatex reads accented letters by itself, but not Greek ones or the signs of mathematics."""

    def spelt(character: str) -> str:
        is_sign = unicodedata.category(character) in ("Sm", "No") and not character.isascii()
        if is_sign or unicodedata.name(character, "").startswith("GREEK"):
            return unicode_to_latex(character, unknown_char_warning=False)
        return character

    return "".join(map(spelt, text.translate(_ESCAPES)))


def _with_formulas(caption: str, text: Callable[[str], str], formula: Callable[[str], str]) -> str:
    parts = _FORMULA.split(caption)
    # TeX would stop at a loose brace or script, and would read ^^5c as a backslash.
    if any(part.count("{") != part.count("}") or re.search(r"[_^]([_^]|$)", part) for part in parts[1::2]):
        return text(caption)
    return "".join(formula(part) if number % 2 else text(part) for number, part in enumerate(parts))


def latex_caption(caption: str) -> str:
    return _with_formulas(caption, latex_text, "${}$".format)


def markdown_caption(caption: str) -> str:
    return _with_formulas(caption, markdown_text, lambda formula: f"${formula.replace('<', '< ')}$")


def mathml(formula: str, display: str = "inline") -> str:
    try:
        return convert(formula, display=display)
    except Exception:  # the converter's errors share no base class, and a bad formula must not cost the report
        return html.escape(formula)


def html_caption(caption: str) -> Markup:
    return Markup(_with_formulas(caption, html.escape, mathml))
