"""`clusterwise run`: one study, or the variants of a sweep side by side."""

import re
import shutil
import sys
from contextlib import ExitStack
from pathlib import Path

from clusterwise.errors import InputError
from clusterwise.files import write_json
from clusterwise.run import folder
from clusterwise.run.jobs import Job, NotebookFailed, is_plain_python, run_here
from clusterwise.run.plan import Plan
from clusterwise.run.records import FORMAT, PROVENANCE, contents, new_record, read_records, write_record
from clusterwise.run.study import Study

_COMPARED = "load_best_mape|ahead_mape_(hour|day)|advice_regret_pct|sales_mase|sales_deviation_clustered|bill_mean"


def _keep_failed_copy(job: Job) -> Path:
    kept = job.out / "failed" / f"{job.stage.notebook.stem}.failed.ipynb"
    kept.parent.mkdir(exist_ok=True)
    shutil.copy(job.copy if job.copy.exists() else job.stage.notebook, kept)
    return kept


def _run_all(jobs: list[Job]) -> None:
    if all(job.stage.parameters.get("forecast_only") and is_plain_python(job) for job in jobs):
        for job in jobs:
            run_here(job)
        return
    # Jupyter's checks would spend a second on building this optional parser of addresses, which notebooks never need.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    from clusterwise.run.execute import run_jobs

    run_jobs(jobs)


def _run_plans(plans: list[Plan]) -> None:
    """Nothing in a results folder changes until every notebook has succeeded."""
    with ExitStack() as stack:
        scratches = {}
        jobs = []
        for plan in plans:
            stack.enter_context(folder.locked(plan.out))
            scratches[plan] = stack.enter_context(folder.scratch_folder(plan.out / ".clusterwise-run"))
            plan.prepare(scratches[plan])
            folder.remove([f"failed/{copy.name}" for copy in plan.out.glob("failed/[0-9]*.failed.ipynb")], plan.out)
            label = f"{plan.study.name}: " if len(plans) > 1 else ""
            jobs += [Job(stage, scratches[plan], plan.out, label) for stage in plan.stages]
        try:
            _run_all(jobs)
        except NotebookFailed as failure:
            raise InputError(
                f"{failure.job.title} failed: {failure}\n"
                f"The failed copy is {_keep_failed_copy(failure.job)}. Earlier results are unchanged."
            ) from None
        for plan, scratch in scratches.items():
            for job in jobs:
                if job.out == plan.out:
                    plan.sign(job.stage, scratch, job.seconds)
            plan.conclude(scratch)


def _compare(study: Study, plans: list[Plan], scratch: Path) -> None:
    """The table and the figure of the variants' headline numbers."""
    import pandas as pd

    from clusterwise.report import figures, latex, tables
    from clusterwise.report.names import heading

    numbers = pd.DataFrame([contents("number", *read_records(plan.out).values()) for plan in plans])
    numbers = numbers.select_dtypes("number").drop(columns=list(study.sweep), errors="ignore")
    settings = pd.DataFrame(
        [{"run": plan.out.name} | {key: plan.study.parameters[key] for key in study.sweep} for plan in plans]
    )
    shown = [name for name in numbers if re.fullmatch(_COMPARED, name)] or list(numbers.columns[:3])
    style = study.parameters.get("figure_style") or "thesis"
    tables.write_csv(settings.join(numbers[shown]).join(numbers.drop(columns=shown)), scratch / "tables/sweep.csv")
    headline = tables.preview(settings.drop(columns="run").join(numbers[shown]))
    latex.write_table("sweep", headline | {"caption": "Headline numbers of each run."}, scratch, style)
    tidy = numbers[shown].rename(columns=heading).assign(run=[plan.study.name for plan in plans])
    figures.keep_table(tidy.melt("run", var_name="measure"), "sweep", scratch)
    about = {"kind": "bars", "options": {"category": "run", "value": "value", "panel": "measure", "digits": 3}}
    figures.draw("sweep", about, scratch, style, bool(study.parameters.get("figure_svg")))
    write_record(new_record(files=folder.files_in(scratch)), "sweep", scratch)


def run_study(study: Study, out: Path, only: list[str]) -> Path:
    """Returns the file to look at first."""
    if not study.sweep:
        _run_plans([Plan(study, out, only)])
        return out / "index.html"
    plans = [
        Plan(variant, out / f"{number}-{re.sub(r'[^A-Za-z0-9_.]+', '-', variant.name)[:80].strip('.-')}", only)
        for number, variant in enumerate(study.variants(), 1)
    ]
    folder.refuse_overwriting(out, folder.REPORT_FILES)
    with folder.locked(out), folder.scratch_folder(out / ".clusterwise-run") as scratch:
        _run_plans(plans)
        _compare(study, plans, scratch)
        folder.publish(scratch, out, read_records(out).keys() - {"sweep"})
        folder.remove(folder.PAGES, out)
        runs = {"study": study.name, "runs": [plan.out.name for plan in plans], "files": [PROVENANCE]}
        write_json({"format": FORMAT} | runs, out / PROVENANCE)
    return out / "tables" / "sweep.csv"
