"""The `clusterwise` command. Its parts are imported on use, so that --help answers at once."""

import argparse
import io
import sys
import time
from importlib.metadata import distributions, version
from pathlib import Path
from typing import TYPE_CHECKING

from clusterwise.errors import InputError

if TYPE_CHECKING:
    from clusterwise.run.study import Study

_STARTER = """\
# Run with: clusterwise run study.yml
# Replace the sample's names with your own files, and remove the inputs that you do not have.
# `clusterwise check FILE` shows which other settings a file needs.
load: sample-load
meters: sample-meters
sales: sample-sales
seed: 0
"""


def _run_and_tell(study: "Study", out: Path, only: list[str], earlier: Path | None = None) -> int:
    from clusterwise.report.pages import parts_of
    from clusterwise.report.records import read_records
    from clusterwise.run.runner import run_study

    started = time.perf_counter()
    run_study(study, out, only, earlier)
    parts = parts_of(read_records(out))
    for answer in [answer for part in parts for answer in part["headlines"]]:
        print(f"- {answer['question']} {answer['text']}")
    for answer in [answer for part in parts for answer in part["questions"] if answer["attention"]]:
        print(f"! {answer['question']} {answer['text']}")
    print(f"Done in {time.perf_counter() - started:.0f} s. Open {out / 'index.html'}")
    return 0


def _run(arguments: argparse.Namespace) -> int:
    from clusterwise.run.runner import default_folder
    from clusterwise.run.study import from_command_line, read_study

    study = read_study(arguments.study, from_command_line(arguments.p))
    if study.parameters.get("forecast_only"):
        return _forecast(arguments)
    out, earlier = (arguments.out, None) if arguments.out else default_folder(study)
    return _run_and_tell(study, out, [name.zfill(2 if name.isdecimal() else 3) for name in arguments.only], earlier)


def _forecast(arguments: argparse.Namespace) -> int:
    from clusterwise.report.records import read_provenance
    from clusterwise.run.runner import default_folder
    from clusterwise.run.study import from_command_line, read_study

    study = read_study(arguments.study, from_command_line(arguments.p) | {"forecast_only": True})
    if study.sweep:
        raise InputError(
            f"{arguments.study}: a sweep compares backtests. Pick one value of {[*study.sweep][0]} with -p."
        )
    out = arguments.out or default_folder(study, "-forecast")[0]
    while (earlier := read_provenance(out)) and not earlier.get("parameters", {}).get("forecast_only"):
        out = out / "forecast"  # a full run's results stay whole
    return _run_and_tell(study, out, [])


def _check(arguments: argparse.Namespace) -> int:
    from clusterwise.data.reading import kind_of
    from clusterwise.files import DATA
    from clusterwise.run.check import check
    from clusterwise.run.study import from_command_line, read_study

    name, parameters = arguments.file, from_command_line(arguments.p)
    is_bundled = (DATA / "studies" / f"{name}.yml").is_file() and not arguments.kind
    if is_bundled or Path(name).suffix.lower() in (".yml", ".yaml"):
        parameters = read_study(name, parameters).parameters
    else:
        parameters = from_command_line([(arguments.kind or kind_of(name), name)]) | parameters
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # Windows would write a redirected study in its own code page
    print(check(parameters, arguments.json))
    return 0


def _restyle(arguments: argparse.Namespace) -> int:
    from clusterwise.run.results import restyle
    from clusterwise.run.study import checked

    restyle(arguments.folder, checked({"figure_style": arguments.style, "figure_svg": arguments.svg}, "restyle"))
    print(f"Redrawn in {arguments.folder / 'figures'}")
    return 0


def _verify(arguments: argparse.Namespace) -> int:
    from clusterwise.run.verify import verify

    problems = verify(arguments.folder, arguments.tolerance)
    limit = f"{100 * arguments.tolerance:g} %"
    if problems:
        print(*problems, f"Not reproduced within {limit}.", sep="\n")
        return 1
    print(f"Every score agrees within {limit}.")
    return 0


def _requirements() -> str:
    """Every installed package at its version. No index has clusterwise, so its name there would be a stranger's."""
    installed = {package.name: package.version for package in distributions()}
    note = f"# The packages beside clusterwise {installed.pop('clusterwise')}. Install that from its repository.\n"
    return note + "".join(f"{name}=={installed[name]}\n" for name in sorted(installed, key=str.lower))


def _init(arguments: argparse.Namespace) -> int:
    from clusterwise.files import BUNDLED, DATA

    bundled = sorted([*BUNDLED.glob("notebooks/*.ipynb"), *BUNDLED.glob("docs/*.md")])
    files = {path.relative_to(BUNDLED).as_posix(): path.read_bytes() for path in bundled}
    files["contracts.yml"] = (DATA / "contracts/thesis.yml").read_bytes()
    files["study.yml"] = _STARTER.encode()
    files["requirements.txt"] = _requirements().encode()
    for name, content in files.items():
        target = arguments.folder / name
        if target.exists() or target.is_symlink():
            print(f"Kept your {target}")
        else:
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(content)
    print(f"Edit study.yml or the notebooks in {arguments.folder}, then run there: clusterwise run study.yml")
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "clusterwise", description="Cluster first, then decide: load, contracts and sales."
    )
    parser.add_argument("--version", action="version", version=f"clusterwise {version('clusterwise')}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(function: object, name: str, summary: str) -> argparse.ArgumentParser:
        own = commands.add_parser(name, help=summary, description=summary)
        own.set_defaults(function=function)
        if name in ("run", "forecast", "check"):
            own.add_argument(
                "-p", nargs=2, action="append", default=[], metavar=("NAME", "VALUE"), help="set a parameter"
            )
        else:
            own.add_argument("folder", type=Path, metavar="DIR")
        return own

    run = command(_run, "run", "run the notebooks that a study's inputs feed")
    run.add_argument("study", nargs="?", metavar="STUDY", help="a study's name or a YAML file (default: sample)")
    run.add_argument(
        "--only", action="append", default=[], metavar="NN", help="run just this notebook, with its letters"
    )
    run.add_argument("--out", type=Path, metavar="DIR", help="results folder (default: reports/STUDY)")
    forecast = command(_forecast, "forecast", "forecast the coming load and sales, without backtests")
    forecast.add_argument("study", nargs="?", metavar="STUDY", help="a study's name or a YAML file (default: sample)")
    forecast.add_argument("--out", type=Path, metavar="DIR", help="results folder (default: reports/STUDY-forecast)")
    check = command(_check, "check", "show how a file or a study's inputs are understood, and print a study file")
    check.add_argument("file", metavar="FILE_OR_STUDY")
    check.add_argument("--json", action="store_true", help="print the facts as JSON; an open question exits with 1")
    check.add_argument("--as", dest="kind", choices=["load", "temperature", "meters", "prices", "sales"])
    restyle = command(_restyle, "restyle", "redraw a finished run's figures, without refitting")
    restyle.add_argument("style", metavar="STYLE", help="thesis, single_column, double_column or slides")
    restyle.add_argument("--svg", action="store_true", help="write SVG too")
    verify = command(_verify, "verify", "run a finished study again and compare its scores")
    verify.add_argument("--tolerance", type=float, default=0.02, help="as a share of each score (default: 0.02)")
    command(_init, "init", "copy the notebooks, the manual, a study file and the pinned packages, overwriting nothing")
    return parser


def main(argv: list[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # redirected on Windows, it cannot hold every name
    try:
        return arguments.function(arguments)
    except (InputError, OSError, KeyboardInterrupt) as error:
        is_stopped = isinstance(error, KeyboardInterrupt)
        print(f"clusterwise: {'stopped.' if is_stopped else error}", file=sys.stderr)
        if notes := getattr(error, "__notes__", None):
            print(*notes, file=sys.stderr)
        return 130 if is_stopped else 1
