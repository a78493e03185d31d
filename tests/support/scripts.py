"""Runs a generated script, and reads the numbers that it prints."""

import contextlib
import io
import re
import subprocess


def _numbers(output):
    return [float(each) for each in re.findall(r"-?\d+\.?\d*(?:e[-+]?\d+)?", output)]


def printed_by_python(source):
    with contextlib.redirect_stdout(io.StringIO()) as output:
        exec(source, {})
    return _numbers(output.getvalue())


def printed_by_r(source):
    done = subprocess.run(
        ["Rscript", "-"], input=source, capture_output=True, text=True, check=True
    )
    return _numbers(done.stdout)
