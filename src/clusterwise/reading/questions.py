"""What a file leaves open. Questions are gathered through all three steps, and asked together."""

import io
from dataclasses import dataclass
from typing import Any, Self

from ruamel.yaml import YAML

from clusterwise.errors import InputError
from clusterwise.reading.recipe import Recipe

_MOST_ANSWERS = 8


def as_yaml(value: dict[str, Any]) -> str:
    """Lines of a study file.

    >>> as_yaml({"load_format": {"time": ["Day", "Hour"]}})
    'load_format: {time: [Day, Hour]}'
    """
    writer, stream = YAML(typ="safe", pure=True), io.StringIO()
    writer.default_flow_style, writer.width = True, 10**9
    writer.dump(value, stream)
    return stream.getvalue().strip()[1:-1]


@dataclass
class Question:
    cause: str
    parameter: str
    answers: list[Any]  # values of the parameter

    def __str__(self) -> str:
        lines = " or ".join(f"`{as_yaml({self.parameter: answer})}`" for answer in self.answers[:_MOST_ANSWERS])
        return f"{self.cause} Set {lines}{', or the like' if len(self.answers) > _MOST_ANSWERS else ''}."


class OpenQuestions(InputError):
    """The files could be read in more than one way, and we refuse to guess."""

    def __init__(self, questions: list[Question]) -> None:
        super().__init__(questions)
        self.questions = questions

    def __str__(self) -> str:
        if len(self.questions) == 1:
            return str(self.questions[0])
        text = " ".join(f"({number}) {question}" for number, question in enumerate(self.questions, 1))
        return f"{len(self.questions)} questions; answers for the same format share its braces. {text}"


class Questions:
    """Reading goes on with a stand-in for each answer. Leaving the `with` block raises whatever is open."""

    def __init__(self, given: Recipe) -> None:
        self.given = given
        self.open: dict[str, Question] = {}  # by subject, so that a folder of like files asks once

    def ask(self, place: object, cause: str, *answers: dict[str, Any]) -> None:
        """A question that keys of the format answer."""
        lines = [self.given.keys() | answer for answer in answers]
        self.open.setdefault(next(iter(answers[0])), Question(f"{place}: {cause}", f"{self.given.kind}_format", lines))

    def ask_for(self, parameter: str, place: object, cause: str, *answers: str) -> None:
        """A question that a parameter of its own answers."""
        self.open.setdefault(parameter, Question(f"{place}: {cause}", parameter, list(answers)))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if self.open and (error is None or isinstance(error, InputError)):  # a stand-in may have caused the error
            raise OpenQuestions(list(self.open.values())) from None
