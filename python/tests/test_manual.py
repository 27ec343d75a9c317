"""The examples of the manual and the docstrings run, and so do the notebooks."""

import doctest
import re

import nbclient
import nbformat
import pytest
from conftest import ROOT

import propertime as pt

NOTEBOOKS = sorted(ROOT.glob("python/notebooks/*.ipynb"))


@pytest.mark.parametrize("page", ["docs/python.md", "python/README.md"])
def test_a_pages_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = re.findall(r"(?s)```python\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"))
    assert examples
    exec("\n".join(examples), {})


@pytest.mark.parametrize("module", [pt, pt.kinematics])
def test_the_docstrings_examples_run(module):
    failed, attempted = doctest.testmod(module)
    assert attempted > 0 == failed


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_is_stored_without_output_and_runs_to_a_figure(path, tmp_path):
    notebook = nbformat.read(path, as_version=4)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not any(cell.outputs or cell.execution_count for cell in code)
    nbclient.NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    kinds = {kind for cell in code for output in cell.outputs for kind in output.get("data", {})}
    assert kinds & {"image/svg+xml", "image/png"}
