import json
import math

import numpy as np
import pytest

from mle_core.course import LESSONS
from mle_core.errors import DataError
from mle_core.lessons.common.examples import EXAMPLES, SamplingStudy
from mle_core.lessons.guide import Predict
from mle_core.lessons.sampling.own_samples import class_samples
from mle_core.teaching import rooms
from mle_core.teaching.links import open_link
from mle_core.teaching.questions import Prediction, Sampling, ask_of, ask_to_predict

QUESTION = Prediction(3, 1, "")


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def hall(clock):
    hall = rooms.Rooms(clock)
    hall.open("1", QUESTION, b"", "host")
    return hall


def refused(status):
    return pytest.raises(rooms.Refused, check=lambda refusal: refusal.status == status)


def test_a_browser_has_one_answer_which_it_may_change_until_the_answer_is_shown(hall):
    room = hall["1"]
    for browser, answer in (("a", 0), ("b", 2), ("a", 1)):
        room.record(browser, (answer,))
    assert QUESTION.table(room.answers) == [["option", "right"], ["b", 1], ["c", 0]]
    room.shown = True
    with refused(409):
        room.record("b", (1,))


def test_a_full_room_still_lets_its_members_change(hall):
    room = hall["1"]
    for number in range(rooms.MOST_ANSWERS):
        room.record(str(number), (0,))
    with refused(409):
        room.record("late", (0,))
    room.record("7", (1,))
    assert room.answers.count((1,)) == 1


def test_a_hasty_browser_waits_and_the_others_do_not(hall, clock):
    room = hall["1"]
    room.record("hasty", (0,))
    with refused(429):
        for _ in range(10):
            room.admit("hasty")
    room.admit("calm")
    with refused(429):
        for number in range(10_000):
            room.admit(str(number))
    clock.now += 1
    room.admit("hasty")


def test_a_room_expires_and_cannot_be_taken_over_before(hall, clock):
    clock.now = rooms.LIFE_SECONDS - 1
    with refused(409):
        hall.open("1", QUESTION, b"", "stranger")
    hall["1"].check_host("host")
    clock.now += 2
    with refused(404):
        hall["1"]


def test_a_full_server_drops_only_a_room_that_nobody_is_showing(hall, clock):
    for code in range(2, rooms.MOST_ROOMS + 1):
        hall.open(str(code), QUESTION, b"", "other")
    with refused(429):
        hall.open("new", QUESTION, b"", "other")
    clock.now = rooms.IDLE_SECONDS + 1
    hall["1"].check_host("host")
    hall.open("new", QUESTION, b"", "other")
    assert hall["1"].host == "host"
    with refused(404):
        hall["2"]
    with refused(413):
        hall.open("large", QUESTION, bytes(rooms.MOST_PAGE_BYTES + 1), "other")


@pytest.mark.parametrize("sent", [None, [], [0, 0], ["0"], [True], [math.nan], [1e9], [10**400]])
def test_a_guess_must_be_a_number_on_the_plot(sent):
    question = ask_of(open_link("/threshold")).question
    assert question.read([0.5]) == (0.5,)
    with pytest.raises(DataError):
        question.read(sent)


@pytest.mark.parametrize(
    ("link", "names"), [("/", ["mu"]), ("/coin", ["p"]), ("/bus", ["lower", "upper"])]
)
def test_a_guess_is_of_the_parameters_and_not_of_the_data_or_the_trail(link, names):
    assert [each.name for each in ask_of(open_link(link)).question.variables] == names


def test_a_predictions_words_stay_text_and_its_key_stays_on_the_server():
    sent = {"ask": "<b>$x$</b> [pay](http://a.test)", "answers": ["<img>", "![](http://a.test)"]}
    asked = ask_to_predict(sent | {"right": 1, "why": "SECRET"})
    page = asked.words + asked.data
    assert "<math" in page and not any(each in page for each in ("<b>", "<a ", "<img", "SECRET"))
    assert json.loads(asked.question.solution()) == {"right": 1, "why": "SECRET"}
    with pytest.raises(DataError):
        ask_to_predict(sent | {"right": 2, "why": ""})


def test_every_guides_prediction_can_be_asked():
    for step in (s for lesson in LESSONS for s in lesson.guide if isinstance(s, Predict)):
        sent = {"ask": step.ask, "answers": [*step.answers], "right": step.right, "why": step.see}
        assert len(json.loads(ask_to_predict(sent).data)["options"]) == len(step.answers)


def words(scene):
    content = json.loads(scene.json)
    cards = [each["headline"] + each["detail"] for each in content["cards"]]
    return [" ".join(each) for each in cards + [each["text"] for each in content["readouts"]]]


def test_the_classs_estimates_have_the_sampling_distribution():
    """The mean of 10 exponentials with mean 3 has mean 3, and variance 9/10."""
    samples = class_samples(SamplingStudy("exponential", "mean", 10, 100, truth=(3.0,)))
    estimates = [samples.draw(seed)[0] for seed in range(200)]
    assert np.mean(estimates) == pytest.approx(3, abs=3 * math.sqrt(0.9 / 200))
    assert np.var(estimates) == pytest.approx(0.9, rel=0.3)
    own, theory, *readouts = words(samples.pile([2, 4, 3, 1e3 + 3, math.nan]))
    assert own == "mean 253 The standard deviation is 500."
    assert theory == "mean 3 The standard deviation is 0.949."
    assert readouts[:2] == ["1 off the scale", "1 with no MLE"]
    assert Sampling(samples).table([(1, 2.5), (2, math.nan)])[1:] == [[2.5], ["no MLE"]]


@pytest.mark.parametrize("key", [key for key, each in EXAMPLES.items() if each.identified])
def test_every_experiment_can_be_shared_out(key, monkeypatch):
    monkeypatch.setattr("mle_core.lessons.sampling.own_samples._TRIAL_SAMPLES", 12)
    example = EXAMPLES[key]
    samples = class_samples(SamplingStudy(key, next(iter(example.free)), example.size, 100))
    estimate, scene = samples.draw(1)
    assert "nan" not in " ".join(
        words(scene) + words(samples.pile([estimate])) + words(samples.pile([]))
    )
