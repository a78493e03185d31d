"""Applies an edit to a link by the browser's own code, which one Deno process runs."""

import atexit
import json
import subprocess
from functools import cache
from pathlib import Path

from deno import find_deno_bin


@cache
def _deno():
    command = [find_deno_bin(), "run", "--no-config", Path(__file__).with_suffix(".js")]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    process = subprocess.Popen(command, encoding="utf-8", **pipes)
    atexit.register(process.communicate)
    return process


def edited(values, typed, edit):
    """`typed` has the keys that hold the visitor's own data."""
    print(json.dumps([list(values.items()), typed, edit]), file=_deno().stdin, flush=True)
    return dict(json.loads(_deno().stdout.readline()))
