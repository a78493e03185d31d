"""Runs a generated script, and reads the numbers that it prints."""

import contextlib
import io
import re
import subprocess
import warnings

import numpy as np
import pytest

LANGUAGES = ["python", pytest.param("r", marks=pytest.mark.outside)]
_NUMBER = re.compile(r"(?<!\S)(?:-?\d+\.?\d*(?:e[-+]?\d+)?|-?[Ii]nf|nan|NaN|NA)(?!\S)")


def _run_python(source):
    printed = io.StringIO()
    # A script sets NumPy's error state, and a mean of no values draws a warning.
    with contextlib.redirect_stdout(printed), np.errstate(), warnings.catch_warnings():
        warnings.simplefilter("ignore", RuntimeWarning)
        exec(source, {})
    return printed.getvalue()


def _run_r(source):
    done = subprocess.run(["Rscript", "-"], input=source, capture_output=True, text=True)
    assert not done.returncode, done.stderr
    return done.stdout


def _numbers(text):
    return [float(each.replace("NA", "nan")) for each in _NUMBER.findall(text)]


def printed_by_python(source):
    return _numbers(_run_python(source))


def printed_by_r(source):
    return _numbers(_run_r(source))


def lines_of(scripts, language):
    """Each line's words before its first number, and its numbers."""
    output = _run_r(scripts.r) if language == "r" else _run_python(scripts.python)
    lines = output.splitlines()
    return [(" ".join(_NUMBER.split(line)[0].split()), _numbers(line)) for line in lines]
