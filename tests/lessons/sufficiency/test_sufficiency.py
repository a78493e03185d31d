import numpy as np
import pytest
from scipy import special

from mle_core import fit
from mle_core.draws import Draws
from mle_core.figures.live import evaluate
from mle_core.figures.packing import pack
from mle_core.lessons.sufficiency.scenes import sum_scene, window_scene
from mle_core.lessons.sufficiency.twins import EXAMPLES, MODELS, SameRange, SameSum
from tests.support.scenes import shown


def starting_state(scene):
    return {variable.name: variable.start for variable in pack(scene).variables}


def drag(scene, state, index, to):
    """The state after value `index` of B is pulled to `to`, kept in range as the browser does."""
    limits = {each.name: (each.low, each.high) for each in pack(scene).variables}
    moves = scene.panels[0].handles[index].moves(to, 0).items()
    return state | {name: float(np.clip(evaluate(at, state), *limits[name])) for name, at in moves}


def sample_b(scene, state):
    return evaluate(scene.panels[0].marks[-1].coordinates[0], state)


def verdict(scene, state):
    (choice,) = scene.cards[0].headline.values
    return choice.options[int(evaluate(choice.index, state))]


@pytest.mark.parametrize(
    ("key", "log_h"),
    [
        ("normal", lambda x: -x @ x / 2),
        ("poisson", lambda x: -special.gammaln(x + 1).sum()),
        ("exponential", lambda x: 0),
    ],
)
def test_any_drag_keeps_the_sum_and_a_constant_gap(key, log_h):
    example = SameSum.read(key, EXAMPLES[key])
    scene = sum_scene(example)
    state = starting_state(scene)
    for step, share in enumerate(Draws(3).uniform(12)):
        state = drag(scene, state, step % 4, 14 * share - 4)
        b = sample_b(scene, state)
        assert b.sum() == pytest.approx(example.values.sum())
        assert verdict(scene, state) == "Same sum, same shape"
        (gap,) = scene.readouts[-1].text.values
        for theta in (1.5, 4):
            expected = log_h(b) - log_h(example.values)
            assert evaluate(gap, state | {"theta": theta}) == pytest.approx(expected, abs=1e-9)


def test_letting_the_sum_go_moves_the_curve_and_holding_it_again_brings_it_back():
    scene = sum_scene(SameSum.read("normal", EXAMPLES["normal"]))
    state = drag(scene, starting_state(scene) | {"hold": 0}, 0, 3)
    assert verdict(scene, state) == "Different sums, different shapes"
    assert verdict(scene, drag(scene, state | {"hold": 1}, 0, 3)) == "Same sum, same shape"


def test_cauchy_samples_with_equal_means_have_different_estimates():
    example = SameSum.read("cauchy", EXAMPLES["cauchy"])
    scene = sum_scene(example)
    state = starting_state(scene)
    for step, share in enumerate(Draws(5).uniform(6)):
        state = drag(scene, state, step % 4, 12 * share - 3)
        assert verdict(scene, state) == "Same sum, different shapes"
        samples = example.values, sample_b(scene, state)
        best = [fit("cauchy", x, fixed={"scale": 1}).estimate["loc"] for x in samples]
        stated = [evaluate(each, state) for each in scene.cards[2].headline.values]
        assert stated == pytest.approx(best, abs=1e-3)


@pytest.mark.parametrize("key", MODELS)
@pytest.mark.parametrize("text", ["1, 1", "999999990, 999999999", "1 2 3 4 5 6 7 8 9 50"])
def test_any_data_open_on_a_twin_with_the_same_sum(key, text):
    scene = sum_scene(SameSum.read(key, text))
    expected = "Same sum, different shapes" if key == "cauchy" else "Same sum, same shape"
    assert verdict(scene, starting_state(scene)) == expected


def test_all_zero_counts_have_one_arrangement():
    scene = sum_scene(SameSum.read("poisson", "0, 0, 0"))
    assert sample_b(scene, drag(scene, starting_state(scene), 0, 1)).tolist() == [0, 0, 0]


def test_one_mle_of_the_window_moves_when_the_data_are_reversed():
    scene = window_scene(SameRange.read("0.2, 0.5, 0.9"))
    assert scene.cards[0].detail == "Every θ in [0.4, 0.7]."

    def stated(card, reverse):
        values = scene.cards[card].headline.values
        return [round(float(evaluate(each, {"reverse": reverse})), 3) for each in values]

    assert stated(1, reverse=1) == [0.55, 0.55]
    assert (stated(2, reverse=0), stated(2, reverse=1)) == ([0.688, 0.688], [0.688, 0.516])
    (probe,) = scene.panels[1].handles
    assert [evaluate(probe.y, {"theta": at}) for at in (0.399, 0.4, 0.7, 0.701)] == [0, 1, 1, 0]


def test_the_extremes_stay_put_while_they_are_held():
    scene = window_scene(SameRange.read("0.2, 0.5, 0.9"))
    state = drag(scene, drag(scene, starting_state(scene), 0, 0.4), 1, 1.2)
    assert sample_b(scene, state).tolist() == [0.2, 0.9, 0.9]


def test_values_exactly_one_apart_have_a_single_mle():
    assert (
        window_scene(SameRange.read("0.1, 1.1")).cards[0].detail == "Only θ = 0.6 covers the data."
    )


@pytest.mark.parametrize("key", ["normal", "poisson", "exponential"])
def test_the_sum_is_sufficient_for_large_values_too(key):
    scene = sum_scene(SameSum.read(key, "1000000, 2000000, 3000000"))
    state = drag(scene, starting_state(scene), 0, 1234567.0)
    assert verdict(scene, state) == "Same sum, same shape"
    assert verdict(scene, state | {"x1": 1234568.0}) == "Different sums, different shapes"


def test_a_switch_that_is_on_is_not_asked_for():
    scene = sum_scene(SameSum.read("normal", EXAMPLES["normal"]))
    state = drag(scene, starting_state(scene) | {"hold": 0}, 0, 3)
    assert "Switch" in shown(scene.cards[0].detail, state)
    assert "Switch" not in shown(scene.cards[0].detail, state | {"hold": 1})
