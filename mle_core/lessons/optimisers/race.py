"""Optimisers racing over a log-likelihood, a step at a time, from a start that can be dragged."""

from dataclasses import dataclass, replace
from functools import reduce
from operator import and_, eq
from typing import Literal

import numpy as np

from mle_core.figures import landscape, live, marks
from mle_core.figures.explore import picture_of
from mle_core.figures.live import Value, slider, take
from mle_core.figures.marks import Choice, Mark, Spoiler, Text
from mle_core.figures.overlays import Overlays
from mle_core.figures.packing import PackedScene, pack
from mle_core.figures.picture import Picture
from mle_core.figures.scene import Axis, Card, Panel, PanelStack, Readout, Scene
from mle_core.figures.theme import Role
from mle_core.formatting import plain
from mle_core.lessons.common.drawing import with_answer
from mle_core.lessons.common.example_data import with_data
from mle_core.lessons.common.examples import ModelAndData
from mle_core.lessons.optimisers.basins import Basins, map_basins
from mle_core.lessons.optimisers.racecourse import Course
from mle_core.lessons.optimisers.start_map import map_marks, map_panel, map_summary
from mle_core.numerics.arrays import Array
from mle_core.search.endings import Ending
from mle_core.search.optimisers import Optimiser, Path, follow

ROLES: dict[Optimiser, Role] = {
    Optimiser.GRADIENT: "data",
    Optimiser.NEWTON: "second",
    Optimiser.SCORING: "third",
    Optimiser.BFGS: "fourth",
    Optimiser.NELDER_MEAD: "fifth",
    Optimiser.EM: "first",
}


@dataclass(frozen=True, eq=False)
class Race:
    scene: PackedScene
    paths: list[Path]


def map_side(optimisers: tuple[Optimiser, ...]) -> int:
    """The number of starts along each side of a map over two parameters."""
    # SciPy takes its starts one at a time, and scoring takes an expectation at every step.
    return 81 if optimisers[0] in (Optimiser.GRADIENT, Optimiser.NEWTON) else 37


def start_map(problem: ModelAndData, optimisers: tuple[Optimiser, ...]) -> Basins:
    course = Course(problem)
    count = 180 if len(course.axes) == 1 else map_side(optimisers)
    return map_basins(course.likelihood, list(optimisers), course.starts(course.cells(count)))


@np.errstate(all="ignore")
def race(
    problem: ModelAndData,
    optimisers: tuple[Optimiser, ...],
    dragged: tuple[float, ...],
    basins: Basins | None = None,
) -> Race:
    """Run from the `dragged` start if it is in view, over the map in `basins` if there is one."""
    course = Course(problem)
    usual = course.usual_start()
    start = [
        at if axis.low <= at <= axis.high else default
        for at, default, axis in zip(dragged, usual, course.axes, strict=True)
    ]
    origin = course.starts(np.array([start]))[0]
    paths = [follow(course.likelihood, optimiser, origin) for optimiser in optimisers]
    last = max(1, *(path.steps for path in paths))
    step = slider("step", "Step", last, 0, last, 1, play=True)
    panel, picture = _loglik_panel(course, usual, mapped=basins is not None)
    probes, top = picture.probes, picture.top
    # While the start is being dragged, the paths from the old one are put away.
    current = reduce(and_, map(eq, probes, start))
    for guide, probe in zip((marks.vertical, marks.horizontal), probes, strict=False):
        panel.marks.append(guide(probe, "probe", dash="dot", when=~current))

    if basins and len(probes) == 2:
        panel.marks = [*with_answer(map_marks(basins, course.axes)), *panel.marks]
    # On a map the colours are the destinations'.
    on_map = basins and len(probes) == 2
    roles = dict.fromkeys(ROLES, ROLES[Optimiser.GRADIENT]) if on_map else ROLES
    for path in paths:
        up = path.points[:, 1] if len(probes) == 2 else np.maximum(path.loglik - top, -1e3)
        name = "" if on_map else _legend_name(path)
        panel.marks += _trail(path.points[:, 0], up, roles[path.optimiser], step, current, name)
    left, right = [panel], _shortfalls(paths, roles, course, top, step, last, current)
    if len(probes) == 1 and basins:
        right = map_panel(basins, panel.x, probes[0])
    elif len(probes) == 1:
        left.append(_positions(paths, panel.x, step, last, current))
    cards = [_card(path, step, brief=len(paths) > 1) for path in paths]
    if basins and len(probes) == 2:
        cards.append(map_summary(basins))
    symbols = [f"Start: {course.section.symbols[0]}", *course.section.symbols[1:]]
    overlays = Overlays(
        lambda of: live.follow(lambda *at: of(course.section.theta(*at)), *probes), None, None
    )
    columns = [PanelStack([*left]), PanelStack([right])]
    scene = Scene(
        with_data(columns, problem, course.result, overlays, course.section.names),
        [
            landscape.position_readout(symbols, probes, course.axes),
            Readout(Text("ℓ there = {:.2f}", picture.loglik)),
        ],
        cards,
        "Drag the orange start, let go, then press Play.",
        redrawn=True,
    )
    return Race(pack(scene), paths)


def _loglik_panel(course: Course, start: list[float], mapped: bool) -> tuple[Panel, Picture]:
    """The panel that the paths are drawn on, and the picture whose probes are the start."""
    picture = picture_of(course.section, course.axes, start)
    panel = picture.bare_panel()
    if len(course.axes) == 1:
        panel.y = replace(panel.y, low=-12.0, high=2.0)
    else:
        if mapped:
            shading = ("area", "label")
            panel.marks = [
                m for m in panel.marks if m.role != "likelihood" or m.kind not in shading
            ]
            panel.title, panel.equal_scales = "Where each start leads", False
        for loglik, theta in course.peaks[1:]:
            if np.isclose(loglik, picture.top):
                twin = np.array(theta)[course.likelihood.free]
                panel.marks.append(marks.summit(twin[0], twin[1]))
        if len(course.likelihood.free) > 2:
            name = panel.title if mapped else landscape.title(course.section)
            panel.title = f"{name}, with the paths' shadows"
    panel.marks = [
        replace(m, listed=False) if mapped and m.role == "maximum" else m for m in panel.marks
    ]
    panel.handles = [replace(panel.handles[0], label="The start", magnet=None)]
    return panel, picture


def _legend_name(path: Path) -> str:
    """Its first word, so that they all keep to one line."""
    return path.optimiser.split()[0]


def _trail(x: Array, y: Array, role: Role, step: Value, when: Value, name: str = "") -> list[Mark]:
    """A path as far as the current step, with a larger dot at its head."""
    so_far = np.where(np.arange(len(x)) <= step, x, np.nan)
    trail = [
        marks.line(so_far, y, role, width=1.8, opacity=0.85, when=when, name=name),
        marks.dots(so_far, y, role, size=4.5, when=when),
        marks.dots(take(x, step), take(y, step), role, size=9, when=when),
    ]
    return with_answer(trail)


def _step_axis(last: int) -> Axis:
    """Logarithmic, so that a run of three steps shows beside a run of a hundred."""
    named = [n for n in (0, 1, 2, 5, 10, 20, 50, 100) if n <= last]
    end = float(np.log1p(last))
    return Axis("step", -0.04 * end, 1.05 * end, {float(np.log1p(n)): str(n) for n in named})


def _positions(paths: list[Path], axis: Axis, step: Value, last: int, when: Value) -> Panel:
    drawn: list[Mark] = []
    for path in paths:
        down = -np.log1p(np.arange(len(path.points)))
        drawn += _trail(path.points[:, 0], down, ROLES[path.optimiser], step, when)
    steps = _step_axis(last)
    # Labels as wide as the curve's keep the two panels' horizontal axes in line.
    ticks = {-at: name.rjust(3) for at, name in list((steps.ticks or {}).items())[::2]}
    description = f"Each optimiser's value of {axis.title}, with later steps lower down."
    upwards = Axis("step", -steps.high, 0.1 * steps.high, ticks)
    return Panel("Position at each step", description, axis, upwards, drawn)


def _shortfalls(
    paths: list[Path],
    roles: dict[Optimiser, Role],
    course: Course,
    top: float,
    step: Value,
    last: int,
    when: Value,
) -> Panel:
    drawn: list[Mark] = []
    for path in paths:
        digits = np.log10(np.clip(top - path.loglik, 1e-8, 10**3.8))
        across = np.log1p(np.arange(len(digits)))
        digits[path.loglik == -np.inf] = np.nan
        drawn += _trail(across, digits, roles[path.optimiser], step, when, _legend_name(path))
    if all(path.ending == Ending.CANNOT_START for path in paths):
        middle = _step_axis(last).at(0.5)
        drawn.append(marks.label(middle, -2, "Nothing can climb from here", "guide", when=when))
    ticks = {float(power): plain(10.0**power).removeprefix("1×") for power in range(-8, 4, 2)}
    goal = "ℓmax" if course.section.has_peak else "sup ℓ"
    return Panel(
        "Still to climb",
        "The gap between the top and each optimiser's ℓ, step by step, on logarithmic axes.",
        _step_axis(last),
        Axis(Spoiler(f"{goal} − ℓ", "the top − ℓ"), -8.5, 4.0, ticks),
        drawn,
    )


def _listed(rows: Array, step: Value, digits: int) -> Text:
    template = ", ".join([f"{{:.{digits}g}}"] * rows.shape[1])
    return Text(template, *(take(column, step) for column in rows.T))


def _card(path: Path, step: Value, brief: bool) -> Card:
    """A `brief` card keeps to four lines beside four others on a projected screen."""
    tone: Literal["good", "caution"] = "good" if path.ending == Ending.HIGHEST else "caution"
    if path.ending == Ending.CANNOT_START:
        why = "ℓ is −∞ all around." if brief else path.ending.reason
        return Card(path.optimiser, path.ending, why, tone)
    taken, ending = f"{path.steps} step{'s' * (path.steps != 1)}", str(path.ending)
    word = "eigenvalues" if path.eigenvalues.shape[1] > 1 else "ℓ″\xa0="
    places, size = (".2f", ".1g") if brief else (".3f", ".2g")
    detail = Text(
        f"ℓ\xa0=\xa0{{:{places}}}, |score|\u2060\xa0=\xa0{{:{size}}}, {word}\xa0{{}}",
        take(path.loglik, step),
        take(path.score_size, step),
        _listed(path.eigenvalues, step, 3),
    )
    if not brief:
        reason = Choice(step >= path.steps, ["", f"{taken}. {path.ending.reason}"])
        detail = Text("At ({}): {}. {}", _listed(path.points, step, 4), detail, reason)
    elif path.ending == Ending.HIGHEST:
        ending = f"Top in {taken}"
    states = [*(f"Step {n}" for n in range(path.steps)), ending]
    return Card(path.optimiser, Text("{}", Choice(step, states)), detail, tone)
