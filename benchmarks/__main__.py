"""`python -m benchmarks [name ...]`: the named measurements, or all of them."""

import argparse
import os
import platform

from benchmarks import (
    browser,
    classroom,
    covariance,
    drawing,
    fits,
    functions,
    lessons,
    regression,
    room,
    scaling,
    simulation,
)

MEASUREMENTS = {
    "drag": browser.drag,
    "redraw": drawing.redraw,
    "opening": drawing.opening,
    "class": classroom.two_hundred,
    "cpu": classroom.cpu,
    "rush": classroom.rush,
    "heavy": classroom.heavy_visitor,
    "room": room.main,
    "fits": fits.main,
    "regression": regression.main,
    "simulation": simulation.main,
    "covariance": covariance.main,
    "scaling": scaling.main,
    "lessons": lessons.main,
    "functions": functions.main,
    "soak": classroom.soak,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="name", help=", ".join(MEASUREMENTS))
    names = parser.parse_args().names or list(MEASUREMENTS)
    if unknown := set(names) - set(MEASUREMENTS):
        parser.error(f"no measurement is called {', '.join(unknown)}")
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
    for name in names:
        print(flush=True)
        MEASUREMENTS[name]()
