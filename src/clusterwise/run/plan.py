"""Which of a study's notebooks must run for a results folder, and which earlier results still stand."""

import shutil
from pathlib import Path

from clusterwise.errors import InputError
from clusterwise.files import digest
from clusterwise.parameters import FIGURE_SETTINGS
from clusterwise.run import folder, results
from clusterwise.run.notebook_files import code
from clusterwise.run.paths import own_checksums, own_files, portable
from clusterwise.run.records import by_this_code, first_stale, new_record, read_provenance, read_records, write_record
from clusterwise.run.study import Stage, Study


def _signature(stage: Stage, out: Path) -> str:
    """Everything that decides a stage's results, apart from the package and the stages before it."""
    settings = {name: value for name, value in stage.parameters.items() if name not in FIGURE_SETTINGS}
    return digest([portable(settings, out), own_checksums(settings), code(stage.notebook), results.versions()])


class Plan:
    def __init__(self, study: Study, out: Path, only: list[str]) -> None:
        self.study = study
        self.out = out
        stages = {stage.name: stage for stage in study.stages()}
        folder.refuse_overwriting(out, folder.REPORT_FILES, own_files(study.parameters))
        if unknown := sorted(set(only) - stages.keys()):
            raise InputError(f"--only {unknown[0]}: this study's inputs feed only the notebooks {', '.join(stages)}.")
        self.signatures = {name: _signature(stage, out) for name, stage in stages.items()}
        standing = {
            name: record
            for name, record in by_this_code(read_records(out)).items()
            if name in stages and record.get("signature") == self.signatures[name]
        }
        earlier = read_provenance(out).get("parameters", {})
        restyled = any(earlier.get(name) != study.parameters.get(name) for name in FIGURE_SETTINGS)
        if restyled and not only and not any(first_stale(name, standing) for name in stages):
            self.stages = []
        else:
            self.stages = [stage for name, stage in stages.items() if not only or name in only]
        running = {stage.name for stage in self.stages}
        for stage in self.stages:
            for needed in sorted(set(stage.needs) - running):
                if stale := first_stale(needed, standing):
                    raise InputError(
                        f"--only {stage.name}: in {out}, results of notebook {stale} are missing or were made with "
                        f"other inputs or other code. Run it first, or add --only {stale}."
                    )
        self.kept = [name for name in standing if name not in running]

    def prepare(self, scratch: Path) -> None:
        if self.kept:
            results.carry_over(self.kept, self.out, scratch, self.study.parameters)

    def sign(self, stage: Stage, scratch: Path, seconds: float) -> None:
        """Add to a notebook's record what only the command knows. A notebook that saves nothing gets a record too."""
        record = read_records(scratch).get(stage.name, new_record())
        copy = f"notebooks/{stage.notebook.name}"
        files = [*record["files"], copy] if (scratch / copy).exists() else record["files"]
        added = {"signature": self.signatures[stage.name], "seconds": round(seconds, 1), "files": files}
        write_record(record | added, stage.name, scratch)

    def conclude(self, scratch: Path) -> None:
        """Let the scratch folder's results take the place of all earlier ones."""
        records = read_records(scratch)
        for name in self.kept:
            if first_stale(name, records):
                folder.remove(records[name]["files"], scratch)
        dropped = sorted(read_records(self.out).keys() - read_records(scratch).keys())
        folder.publish(scratch, self.out, dropped)
        parameters = {"seed": 0} | portable(self.study.parameters, self.out)
        results.write_report(self.out, {"study": self.study.name, "parameters": parameters})
        shutil.rmtree(self.out / folder.CACHE, ignore_errors=True)
        if dropped:
            print(f"Removed the results of {', '.join(dropped)}, which came from other inputs or other code.")
