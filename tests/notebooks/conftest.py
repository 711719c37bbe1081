"""A live kernel for each test module, and a way to run the real notebooks in it."""

import pytest

from clusterwise.files import BUNDLED
from tests.kernel import Live


@pytest.fixture(scope="module")
def kernel(tmp_path_factory):
    with Live(tmp_path_factory.mktemp("lab")) as live:
        live.send("from clusterwise.run.notebook import Notebook")
        live.send("Notebook.plot = Notebook.figure = lambda *_, **__: None")  # drawing takes most of the time
        yield live


@pytest.fixture
def notebook(kernel, tmp_path):
    """Runs a notebook into the test's folder."""

    def run_notebook(number, **parameters):
        kernel.send("%reset -f")
        kernel.open(next((BUNDLED / "notebooks").glob(f"{number}_*.ipynb")), out=str(tmp_path / "out"), **parameters)
        return kernel.run()

    return run_notebook
