import numpy as np
import pytest
from scipy import stats

from mle_core import DataError, fit
from mle_core.figures import live
from mle_core.lessons.start import weighing as start
from mle_core.lessons.start.guessing import guessing_scene
from mle_core.lessons.start.pictures import coin_scene, growing_scene, slope_scene
from mle_core.lessons.start.weighing import EXAMPLE, TOSSES, Weighing

READINGS = [10.9, 11.6, 12.1, 13.4, 14.0]


def numbers(text, **state):
    return [float(live.evaluate(value, state)) for value in text.values]


def test_the_read_out_is_the_heights_their_product_and_its_logarithm():
    _, product, logarithm = guessing_scene(Weighing.read(EXAMPLE)).readouts
    factors, likelihood = product.text.values
    heights = stats.norm.pdf(READINGS, 11.7)
    assert numbers(factors, mu=11.7) == pytest.approx(heights)
    assert live.evaluate(likelihood, {"mu": 11.7}) == pytest.approx(heights.prod())
    assert numbers(logarithm.text, mu=11.7) == pytest.approx([np.log(heights).sum()])


def test_until_the_answer_is_shown_only_the_visited_stretch_is_drawn():
    scene = guessing_scene(Weighing.read(EXAMPLE))
    assert scene.guess_first
    (trail,) = (mark for mark in scene.panels[2].marks if mark.role == "first")
    x, y = (live.evaluate(each, {"mu": 11, "from": 9, "to": 12}) for each in trail.coordinates)
    assert (x.min(), x.max()) == (9, 12)
    top = stats.norm.logpdf(READINGS, 12.4).sum()
    assert y + top == pytest.approx(stats.norm.logpdf(READINGS, x[:, None]).sum(axis=1))


@pytest.mark.parametrize(("mu", "grade"), [(11, 0), (12.7, 1), (12.3, 2), (12.4, 3)])
def test_a_guess_is_graded_by_its_share_of_the_maximum(mu, grade):
    card = guessing_scene(Weighing.read(EXAMPLE)).cards[0]
    assert live.evaluate(card.headline.values[0].index, {"mu": mu}) == grade
    assert numbers(card.detail, mu=mu) == pytest.approx([100 * np.exp(-2.5 * (mu - 12.4) ** 2)])


@pytest.mark.parametrize("theta", [0, 0.23, 0.5, 1])
def test_probabilities_add_up_to_one(theta):
    bars = coin_scene().panels[0].marks[0]
    chances = live.evaluate(bars.coordinates[3], {"theta": theta})
    assert chances == pytest.approx(stats.binom.pmf(range(TOSSES + 1), TOSSES, theta))
    assert chances.sum() == pytest.approx(1)


@pytest.mark.parametrize("heads", range(TOSSES + 1))
def test_the_likelihood_does_not_integrate_to_one(heads):
    assert start.likelihood_area(heads) == pytest.approx(1 / (TOSSES + 1))


@pytest.mark.parametrize("count", [1, 4, 16, 100])
def test_the_growing_sample_agrees_with_a_fit_of_its_first_readings(count):
    scene = growing_scene()
    readings = scene.panels[0].marks[1].coordinates[0][:count]
    result = fit("normal", readings, fixed={"sigma2": 1})
    estimate, error = (numbers(each.text, n=count)[0] for each in scene.readouts[:2])
    assert estimate == pytest.approx(result.estimate["mu"])
    assert error == pytest.approx(result.standard_errors["mu"])
    (curve,) = (mark for mark in scene.panels[1].marks if mark.name == "with n")
    x, y = (live.evaluate(each, {"n": count}) for each in curve.coordinates)
    loglik = stats.norm.logpdf(readings, x[:, None]).sum(axis=1)
    assert y == pytest.approx(np.exp(loglik - result.loglik))


def test_the_score_is_the_slope_of_the_log_likelihood():
    weighing = Weighing.read(EXAMPLE)
    score = slope_scene(weighing).readouts[1].text.values[0]
    below, above = (stats.norm.logpdf(READINGS, mu).sum() for mu in (11.0, 11.2))
    assert live.evaluate(score, {"mu": 11.1}) == pytest.approx((above - below) / 0.2)
    assert weighing.second_derivative == pytest.approx(weighing.result.hessian[0, 0])


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("1 2 3 4 5 6 7 8 9", "room for 8"),
        ("1 " * 5000, "room for 8"),
        ("3, 40", "3 and 40"),
        ("1e9", "stops at"),
        ("12, heavy", "heavy"),
    ],
    ids=range(5),
)
def test_unusable_readings_are_refused(text, named):
    with pytest.raises(DataError, match=named):
        Weighing.read(text)
