"""Runs a generated script, and reads the numbers that it prints."""

import atexit
import contextlib
import io
import re
import subprocess
import warnings
from functools import cache
from itertools import takewhile
from pathlib import Path

import numpy as np
import pytest

LANGUAGES = ["python", pytest.param("r", marks=pytest.mark.outside)]
_NUMBER = re.compile(r"(?<!\S)(?:-?\d+\.?\d*(?:e[-+]?\d+)?|-?[Ii]nf|nan|NaN|NA)(?!\S)")

#: Reads a folder, a count of lines and a script. Compiling would outlast most scripts' loops.
_SERVE = """
invisible(compiler::enableJIT(0)); input <- file("stdin", "r")
while (length(folder <- readLines(input, 1))) {
  setwd(folder); options(digits = 7)
  code <- readLines(input, as.integer(readLines(input, 1)), encoding = "UTF-8")
  tryCatch(source(exprs = parse(text = code), local = new.env(parent = parent.env(globalenv())),
    print.eval = TRUE, echo = FALSE), error = function(fault) cat("R stopped:", fault$message))
  writeLines(c("", "THE END")); flush(stdout())
}"""


def _run_python(source):
    printed = io.StringIO()
    # A script sets NumPy's error state, and a mean of no values draws a warning.
    with contextlib.redirect_stdout(printed), np.errstate(), warnings.catch_warnings():
        warnings.simplefilter("ignore", RuntimeWarning)
        exec(source, {})
    return printed.getvalue()


@cache
def _r():
    """One R for all scripts, since starting it takes longer than most of them do."""
    process = subprocess.Popen(
        ["Rscript", "-e", _SERVE], stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
    )
    atexit.register(process.communicate)
    return process


def _run_r(source):
    process, lines = _r(), source.split("\n")
    print(Path.cwd(), len(lines), *lines, sep="\n", file=process.stdin, flush=True)
    printed = "".join(takewhile(lambda line: line != "THE END\n", process.stdout))
    assert process.poll() is None and "R stopped:" not in printed, printed
    return printed


def numbers_in(text):
    return [float(each.replace("NA", "nan")) for each in _NUMBER.findall(text)]


def output_of(source, language):
    return (_run_r if language == "r" else _run_python)(source)


def lines_of(scripts, language):
    """Each line's words before its first number, and its numbers."""
    output = output_of(getattr(scripts, language), language)
    lines = filter(None, output.splitlines())
    return [(" ".join(_NUMBER.split(line)[0].split()), numbers_in(line)) for line in lines]
