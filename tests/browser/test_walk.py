"""Seeded walks over every page. For longer ones, set WALK_STEPS and WALK_SEED."""

import os

import pytest

from mle_core.course import LESSONS
from tests.support.visit import Visit
from tests.support.walk import Walk

STEPS, SEED = int(os.environ.get("WALK_STEPS", 4)), int(os.environ.get("WALK_SEED", 0))


@pytest.mark.parametrize("place", range(len(LESSONS)), ids=[each.name for each in LESSONS])
def test_every_step_leaves_the_page_of_its_link(visitor, place):
    visit = visitor(*[(1280, 720), (390, 750)][(place + SEED) % 2])
    witness = Visit(visit.page.context.new_page(), visit.address)
    Walk(visit, witness, LESSONS[place].path, SEED).run(STEPS)
    assert witness.errors == []
