"""The manual's family, added to a copy of the product as one file, shows on every page."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from mle_core.models import FAMILIES
from mle_core.models.family import Family

ROOT = Path(__file__).parents[2]
VISIT = """
from math import isclose, sqrt
from mle_core import Sample, fit
from mle_core.inference.comparison import compare_families
from mle_core.scripts.any_fit import write_scripts
from tests.support.lessons import open_lesson, scenes

result = fit("rayleigh", [1, 2, 5])
assert isclose(result.estimate["scale"], sqrt(30 / 6))
assert "rayleigh" in [each.name for each in compare_families(Sample([1, 2, 5]), False).ranked]
exec(write_scripts(result).python)
links = {
    "fit": {"source": "paste", "data": "1 2 5", "model": "rayleigh"},
    "intervals": {"example": "rayleigh"},
    "sampling": {"example": "rayleigh", "view": "many", "count": "100"},
    "optimisers": {"example": "rayleigh"},
}
for path, link in links.items():
    view = open_lesson(path, link)
    assert not view.errors and not view.warnings and scenes(view), path
    assert "Rayleigh" in view.options("model" if path == "fit" else "example"), path
    if path in ("fit", "optimisers"):
        assert "σ, the scale" in str(scenes(view)), path
        assert any("stats.rayleigh" in each.value for each in view.text.code), path
"""


def test_one_new_file_is_enough(tmp_path):
    for folder in ("mle_core", "pages", "tests/support"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    manual = (ROOT / "docs" / "python-api.md").read_text(encoding="utf-8")
    source = re.search(r"## Adding a family.*?```python\n(.*?)```", manual, re.DOTALL)[1]
    (tmp_path / "mle_core/models/families/rayleigh.py").write_text(source, encoding="utf-8")
    run = subprocess.run(
        [sys.executable, "-c", VISIT], cwd=tmp_path, capture_output=True, text=True, check=False
    )
    assert run.returncode == 0, run.stderr[-3000:]


@pytest.mark.parametrize("taken", ["gamma", "multivariate_normal"])
def test_a_taken_name_is_refused(taken):
    before = dict(FAMILIES)
    with pytest.raises(ValueError, match=taken):
        type("Another", (Family,), {"name": taken})
    assert before == FAMILIES
