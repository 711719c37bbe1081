import shutil

import pytest

from tests.planted import run
from tests.run.toy import HOME, SETUP, make_project, write_notebook


@pytest.fixture(scope="package")
def toy_run(tmp_path_factory):
    """Run from a folder of its own, beside a broken kernel, with two further notebooks."""
    top = make_project(tmp_path_factory.mktemp("toy"))
    (top / "kernels/python3").mkdir(parents=True)
    (top / "kernels/python3/kernel.json").write_text('{"argv": ["false"], "language": "python"}')
    mine = (
        "# nb.load('load', '01')\nnb.finding(\"Mine?\", f\"{nb.load('scaled', '07')['value'] + extra}.\")\nnb.finish()"
    )
    write_notebook(top / "notebooks/20_mine.ipynb", "extra = 0", SETUP.format("12"), mine)
    write_notebook(top / "notebooks/21_on_load.ipynb", "", SETUP.format("21"), 'nb.load("load", "01")')
    shutil.copy(top / "notebooks/07_scale.ipynb", top / "notebooks/07_scale-Copy1.ipynb")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(top)
        patch.setenv("JUPYTER_PATH", str(top))
        patch.setenv("CLUSTERWISE_JOBS", "2")
        assert run("run", **HOME, extra=5) == 0
    return top


@pytest.fixture
def out(toy_run, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(toy_run, tmp_path / "moved"))
    return tmp_path / "moved/reports/home"
