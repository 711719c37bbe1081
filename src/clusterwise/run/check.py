"""`clusterwise check`: how the inputs are understood. It reads them just as the notebooks do."""

import json
import tempfile
from contextlib import suppress
from itertools import product
from pathlib import Path
from typing import Any

import pandas as pd

from clusterwise.data.catalogue import catalogue, locate
from clusterwise.data.load import read_load, read_temperature
from clusterwise.data.meters import read_labels, store_meters
from clusterwise.data.prices import read_prices
from clusterwise.data.reading import Reading
from clusterwise.data.sales import read_sales
from clusterwise.errors import InputError
from clusterwise.parameters import INPUTS
from clusterwise.reading import describe
from clusterwise.reading.files import read_tables
from clusterwise.reading.questions import OpenQuestions, Question, Questions, as_yaml
from clusterwise.reading.recipe import given_recipe
from clusterwise.tariff.choice import check_current
from clusterwise.tariff.contracts import read_contracts
from clusterwise.tariff.exchange import exchange_prices

Facts = dict[str, Any]


def kind_of(name: str) -> str:
    """What a file holds, from its layout or its headings."""
    if name in catalogue():
        return catalogue()[name]["kind"]
    table = next(read_tables(locate(name, "load").files[0], Questions(given_recipe("load", {}))))
    if kind := describe.kind_of(table):
        return kind
    raise InputError(f"{table}: its columns do not say what it holds. Add --as with one of {', '.join(INPUTS)}.")


def _meters(given: dict[str, Any]) -> tuple[Reading, Facts]:
    names = {"timezone": "meters_timezone", "unit": "meters_unit", "meters_format": "meters_format"}
    names |= {"exports": "meters_exports", "start": "meters_start", "end": "meters_end"}
    with tempfile.TemporaryDirectory() as folder:
        settings: dict[str, Any] = {name: given.get(parameter) for name, parameter in names.items()}
        meters, reading = store_meters(locate(given["meters"], "meters"), Path(folder), **settings)
        totals, exported, starts = [], 0.0, []
        for name in meters.layout["parts"]:
            used, exports = meters.stored(name)
            totals.append(used.sum())
            starts.append(used.index[0])
            exported += 0.0 if exports is None else exports.sum().sum()
    total = pd.concat(totals)
    facts = {"series": len(total), "names": list(total.index[:5]), "first_start": min(starts).isoformat()}
    if "meters_labels" in given:
        read_labels(locate(given["meters_labels"], "labels"), total.index)
    return reading, facts | {"total": total.sum(), "total_export": exported}


def _read(kind: str, given: dict[str, Any]) -> tuple[Reading, Facts]:
    """The reading, and the facts that are particular to its kind."""
    if kind == "meters":
        return _meters(given)
    source, form, unit = locate(given[kind], kind), given.get(f"{kind}_format"), given.get(f"{kind}_unit")
    if kind == "sales":
        reading = read_sales(source, form, *(given.get(f"sales_{key}") for key in ("period", "drivers", "groups")))
        frame = reading.frame
        facts = {"series": frame.shape[1], "names": list(frame.columns[:5]), "period": frame.index.name}
        return reading, facts | {"first_start": frame.index[0].start_time.isoformat(), "total": frame.sum().sum()}
    if kind == "load":
        weather = ("temperature", "temperature_unit", "temperature_format", "temperature_forecast")
        load = read_load(
            given[kind], given.get("load_timezone"), given.get("country"), unit, form, *map(given.get, weather)
        )
        hours = load.frame
        facts = {"country": load.country, "faults": int(hours["fault"].sum()), "filled": int(hours["filled"].sum())}
        facts["also"] = [column for column in ("temperature", "operator") if hours[column].notna().any()]
        reading, values = load.reading, load.reading.frame["load"]
        values = values.mask(hours["fault"].reindex(values.index, method="ffill", fill_value=True) | (values <= 0))
    else:
        if kind == "prices":
            zones = (given.get("prices_zone"), form, given.get("meters_timezone"))
            reading = read_prices(source, given.get("prices_timezone"), unit, *zones)
        else:
            reading = read_temperature(source, given.get("load_timezone"), unit, form)
        facts, values = {"includes_vat": reading.includes_vat} if kind == "prices" else {}, reading.frame[kind]
    return reading, {"series": 1, "first_start": values.first_valid_index().isoformat(), "mean": values.mean()} | facts


def _facts(kind: str, given: dict[str, Any]) -> tuple[Reading, Facts]:
    reading, own = _read(kind, given)
    zone = getattr(reading.frame.index, "tz", None)
    facts = {"step_minutes": reading.file_step or None, "timezone": zone and str(zone), "country": reading.country}
    facts |= {"missing": reading.missing, "unit": reading.unit, "layout": reading.layout, "notes": reading.notes}
    return reading, facts | own | {"recipe": reading.recipe.keys()}


def _comments(kind: str, reading: Reading, facts: Facts) -> list[str]:
    shown = {"holds": kind} | reading.summary()
    for name in ("series", "names", "total", "total_export", "mean", "missing", "faults", "filled", "also", "country"):
        if value := facts.get(name):
            text = f"{value:,.2f}" if isinstance(value, float) else value
            shown[name.replace("_", " ")] = ", ".join(value) if isinstance(value, list) else text
    recipe = {key: own for key, own in facts["recipe"].items() if own not in ([], {})}
    if isinstance(recipe.get("units"), dict) and len(units := set(recipe["units"].values())) == 1:
        recipe["units"] = units.pop()
    recipe |= {key: [*own[:5], "..."] for key, own in recipe.items() if isinstance(own, list) and len(own) > 6}
    shown["recipe"] = as_yaml({f"{kind}_format": recipe})
    return [f"{name:<12} {value}" for name, value in [*shown.items(), *(("note", note) for note in reading.notes)]]


def _contracts(given: dict[str, Any], prices: Reading | None) -> list[str]:
    """The offers' names, once they have met the prices and `current_contract` as they do in a run."""
    offers = read_contracts(given.get("contracts"))
    if prices is not None:
        exchange_prices(prices, offers)
    names = list(offers.contracts)
    check_current(given.get("current_contract"), names, names)
    return names


def _stand_ins(questions: list[Question]) -> list[dict[str, str]]:
    """Example answers, so that a file can be shown before its zone and unit are known."""
    answers = {own.parameter: own.answers for own in questions if "format" not in own.parameter}
    answers = {name: own if name.endswith("timezone") else own[:1] for name, own in answers.items()}
    return [dict(zip(answers, choice, strict=True)) for choice in product(*answers.values())]


def check(parameters: dict[str, Any], as_json: bool = False) -> str:
    """The facts of each input as JSON, or as comments above a study file. With JSON, open questions are raised."""
    given = {name: value for name, value in parameters.items() if value is not None}
    kinds = [kind for kind in INPUTS if kind in given]
    if not kinds:
        raise InputError("No input is set. Set load, meters or sales.")
    readings, found, comments, questions = {}, {}, [], list[Question]()
    zones: dict[str, str] = {}  # temperatures take the load's clock, and prices may take the meters'
    for kind in kinds:
        try:
            readings[kind], found[kind] = _facts(kind, zones | given)
            zones[f"{kind}_timezone"] = found[kind]["timezone"]
            comments += [*_comments(kind, readings[kind], found[kind]), ""]
        except OpenQuestions as error:
            questions += [question for question in error.questions if question not in questions]
            for stand_ins in _stand_ins(error.questions):
                zones |= {name: value for name, value in stand_ins.items() if name.endswith("timezone")}
                with suppress(InputError):  # the file's clock may change at another hour than this zone's
                    if stand_ins and not as_json:
                        comments += _comments(kind, *_facts(kind, given | stand_ins))
                        comments += [f"{'assumed':<12} {as_yaml(stand_ins)}, until you say", ""]
                    break
    if "contracts" in given or {"meters", "prices"} <= set(given):
        comments += [f"{'contracts':<12} {', '.join(_contracts(given, readings.get('prices')))}", ""]
    if as_json:
        if questions:
            raise OpenQuestions(questions)
        return json.dumps(found, indent=2)
    comments += [f"{'question':<12} {question}" for question in questions]
    comments.append("Save this as study.yml, fill in what is needed, then: clusterwise run study.yml")
    lines = [f"# {' '.join(comment.splitlines())}".rstrip() for comment in comments]
    # Escapes keep the values whole even through a shell that recodes what it redirects.
    for name, value in given.items():
        lines.append(f"{name}: {json.dumps(value, ensure_ascii=False).encode('ascii', 'backslashreplace').decode()}")
    needed = {question.parameter: "see the questions above" for question in questions}
    for kind, partner in (("temperature", "load"), ("prices", "meters")):
        if kind in given:
            needed[partner] = "the file that these go with"
    lines += [f"{name}:  # needed: {why}" for name, why in needed.items() if name not in given]
    if "load" in given and not found.get("load", {}).get("country") and "country" not in given:
        lines.append("country:  # for public holidays, such as GR or AU-VIC")
    return "\n".join(lines)
