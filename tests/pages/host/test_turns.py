import threading
import time

import pytest

from pages.parts.host.turns import Turns

FOR_EVER = 600


def second_page(turns):
    """Starts a page in another thread, and returns the event that it sets when it has run."""
    ran = threading.Event()

    def page():
        with turns.taken():
            ran.set()

    threading.Thread(target=page, daemon=True).start()
    return ran


def test_a_page_waits_for_the_one_before_it():
    turns = Turns(FOR_EVER)
    with turns.taken():
        ran = second_page(turns)
        assert not ran.wait(0.05)
    assert ran.wait(60)


def test_others_run_while_a_page_stands_aside_and_not_once_it_is_back():
    turns = Turns(FOR_EVER)
    with turns.taken():
        with turns.standing_aside():
            assert second_page(turns).wait(60)
        assert not second_page(turns).wait(0.05)


def test_a_slow_page_does_not_hold_up_the_class():
    turns = Turns(0.01)
    with turns.taken():
        assert second_page(turns).wait(60)


def test_a_slow_page_lets_in_one_more_and_not_the_whole_queue(monkeypatch):
    turns, entered, leave = Turns(FOR_EVER), threading.Semaphore(0), threading.Event()

    def page():
        with turns.taken():
            entered.release()
            leave.wait(60)

    with turns.taken():
        now = time.monotonic()
        monkeypatch.setattr("pages.parts.host.turns.monotonic", lambda: now + FOR_EVER)
        for _ in range(5):
            threading.Thread(target=page, daemon=True).start()
        assert entered.acquire(timeout=60)
        assert not entered.acquire(timeout=0.05)
    leave.set()
    assert all(entered.acquire(timeout=60) for _ in range(4))


@pytest.mark.parametrize("waiting", [False, True])
def test_an_interrupted_page_gives_up_its_turn(waiting):
    turns = Turns(FOR_EVER)
    with pytest.raises(InterruptedError), turns.taken():
        if not waiting:
            raise InterruptedError
        with turns.standing_aside():
            raise InterruptedError
    assert second_page(turns).wait(60)


def test_standing_aside_outside_a_turn_takes_none():
    turns = Turns(FOR_EVER)
    with turns.standing_aside():
        pass
    assert second_page(turns).wait(60)
