import numpy as np
import pytest

from mle_core import fit
from mle_core.draws import Draws
from mle_core.figures.live import evaluate
from mle_core.figures.packing import pack
from mle_core.lessons.cramer_rao.bound import EXAMPLES, simulated_runs
from mle_core.lessons.cramer_rao.straight_score import score_scene
from mle_core.lessons.cramer_rao.variance_bound import bound_scene
from mle_core.models import FAMILIES

EFFICIENT = ["bernoulli", "poisson", "normal", "exponential"]


def scene_for(key, text=None):
    example = EXAMPLES[key]
    return score_scene(example, example.read(text or example.data))


@pytest.mark.parametrize("key", EFFICIENT)
def test_the_score_of_a_mean_is_the_information_times_a_straight_line(key):
    example, theta = EXAMPLES[key], np.linspace(0.05, 0.95, 7)
    x = example.read(example.data)
    assert example.step(theta, x) == pytest.approx(x.mean() - theta)
    assert example.model.second_derivative(x.mean(), x) == pytest.approx(
        -1 / example.bound(x.mean(), len(x))
    )
    assert scene_for(key).cards[1].headline == "A straight line"


@pytest.mark.parametrize("key", ["rate", "cauchy"])
def test_other_scores_are_curved(key):
    verdict, shape, _ = scene_for(key).cards
    assert (verdict.headline, shape.headline) == ("The bound cannot be attained", "Curved")


@pytest.mark.parametrize("key", EXAMPLES)
def test_the_marked_estimate_is_the_fitted_one(key):
    example = EXAMPLES[key]
    x, model = example.read(example.data), example.model
    fitted = fit(model.family, x, fixed=model.fixed).theta
    assert model.theta(*example.estimates(x)) == pytest.approx(fitted)


@pytest.mark.parametrize(
    ("key", "text"), [("poisson", "0 0 0"), ("bernoulli", "0 0 0"), ("bernoulli", "1 1 1")]
)
def test_a_mean_on_the_edge_is_no_root(key, text):
    scene = scene_for(key, text)
    assert "no root" in scene.cards[2].detail
    scores = [evaluate(scene.panels[2].handles[0].y, {"theta": at}) for at in (0.1, 0.5, 0.9)]
    assert min(map(abs, scores)) >= 3


@pytest.mark.parametrize("key", [key for key in EXAMPLES if key != "bernoulli"])
@pytest.mark.parametrize("text", ["1, 2", "999999990, 999999999", "1, 999999999"])
def test_any_data_get_the_right_shape(key, text):
    scene = scene_for(key, text)
    assert pack(scene).variables
    assert (scene.cards[1].headline == "Curved") == (key in ("rate", "cauchy"))


@pytest.mark.parametrize("key", [key for key in EXAMPLES if key != "cauchy"])
def test_simulation_agrees_with_the_exact_mean_and_variance(key):
    example = EXAMPLES[key]
    truth = example.truth[0]
    runs = simulated_runs(key, truth, 10, seed=0)
    for size, _, (mean, mean_error, variance, error) in runs:
        bias = {"rate": size / (size - 1), "variance": (size - 1) / size}.get(key, 1)
        assert abs(mean - truth * bias) < 4 * mean_error
        assert abs(variance - example.exact_variance(truth, size)) < 4 * error
    left, _, right, heights = map(
        evaluate, bound_scene(example, truth, runs).panels[2].marks[0].coordinates
    )
    assert np.average((left + right) / 2, weights=heights) == pytest.approx(
        runs[0].moments.mean, rel=0.01
    )


def test_the_cauchy_mle_is_above_the_bound_in_small_samples():
    first, *_, last = runs = simulated_runs("cauchy", 0.0, 8, seed=0)
    assert first.moments.variance - 2 * first.moments.variance_error > 2 / 8
    assert last.moments.variance == pytest.approx(2 / 64, rel=0.25)
    assert pack(bound_scene(EXAMPLES["cauchy"], 0.0, runs)).variables


def test_the_two_ways_under_the_bound():
    uniform, normal = EXAMPLES["uniform"], EXAMPLES["variance"]
    assert uniform.exact_variance(1, 2000) / uniform.exact_variance(1, 1000) == pytest.approx(
        1 / 4, rel=2e-3
    )
    assert uniform.exact_variance(1, 10) < uniform.bound(1, 10)
    assert normal.exact_variance(3, 10) / normal.bound(3, 10) == pytest.approx(9 / 10)


def test_a_hidden_answer_does_not_set_the_variance_against_the_bound():
    scene = bound_scene(EXAMPLES["rate"], 0.5, simulated_runs("rate", 0.5, 10, 0))
    telling = [scene.readouts[1], *scene.panels[1].marks]
    for answer in (0, 1):
        assert {bool(evaluate(each.when, {"answer": answer})) for each in telling} == {answer == 1}


@pytest.mark.parametrize("key", EXAMPLES)
def test_i_is_always_the_whole_samples_mean_squared_score(key):
    example, size = EXAMPLES[key], 6
    model, truth = example.model, example.truth[0]
    rows = FAMILIES[model.family].draw(model.theta(truth), (40_000, size), Draws(1))
    squares = model.score(truth, rows) ** 2
    assert example.information(truth, size) == pytest.approx(squares.mean(), rel=0.04)
    assert example.bound(truth, size) == pytest.approx(1 / squares.mean(), rel=0.04)
