"""A phone, and a finger that does what a guide asks."""

PHONE = {"width": 390, "height": 750, "has_touch": True, "is_mobile": True}
_EXPLORER = "(await import('explorer.js')).explorerAt(document.getElementById('lab-picture'))"
#: The next thing to touch on the way to a solution: where it is, and where it should end up.
_STROKE = f"""async solution => {{
    const view = {_EXPLORER}, now = view.state();
    const middle = node => {{
        const {{ x, y, width, height }} = node.getBoundingClientRect();
        return [x + width / 2, y + height / 2];
    }};
    const tools = view.controls.filter(({{ name }}) => name in solution).map(tool => {{
        const range = tool.element.querySelector('input');
        if (!range) return [middle(tool.element)];
        const {{ x, width }} = range.getBoundingClientRect();
        const at = value => [
            x + 8 + (width - 16) * (value - range.min) / (range.max - range.min), middle(range)[1],
        ];
        return [at(now[tool.name]), at(solution[tool.name])];
    }});
    const handles = [...document.querySelectorAll('.lab-wanted')];
    const place = state => {{
        Object.entries(state).forEach(([name, value]) => view.graph.set(name, value));
        view.update();
        return handles.map(middle);
    }};
    const [ends, starts] = [place(solution), place(now)];
    return [...tools, ...starts.map((start, i) => [start, ends[i]])];
}}"""
#: Pairs of words on the plots that overlap.
COLLISIONS = """() => {
    const words = [...document.querySelectorAll('#lab-picture .lab-stage text')]
        .filter(each => each.checkVisibility() && each.textContent.trim())
        .map(each => [each.textContent, each.getBoundingClientRect()]);
    // A line of type has a few empty pixels above and below its letters.
    const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
        && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 5;
    return words.flatMap(([one, a], i) =>
        words.slice(0, i).filter(([, b]) => meet(a, b)).map(([other]) => [one, other]));
}"""
#: Whatever of a first screen is not on it.
OFF_SCREEN = """() => {
    const wanted = 'h1, .lab-opening, .lab-guide, .lab-leading, [data-testid=probe], .lab-wanted';
    return [...document.querySelectorAll(`#lab-stage :is(${wanted})`)].filter(each => {
        const { top, bottom, right } = each.getBoundingClientRect();
        const spare = each.matches('.lab-handle') ? each.offsetHeight / 2 : 0;
        return top < 0 || bottom - spare > innerHeight || right - spare > innerWidth;
    }).map(each => each.className);
}"""


def stage_drawn(page):
    page.wait_for_selector("#lab-stage[data-state=current] .lab-explorer[data-scene]")
    page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done, 50)))")


def swipe(page, start, end=None):
    """Touch the screen, slide if there is an `end`, and lift."""
    screen = page.context.new_cdp_session(page)

    def touch(kind, *points):
        places = [{"x": x, "y": y} for x, y in points]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": places})

    touch("touchStart", start)
    for share in (0.5, 1) if end else ():
        touch("touchMove", [a + share * (b - a) for a, b in zip(start, end, strict=True)])
    if end:  # a finger that leaves at speed starts a fling, which swallows the next tap
        page.wait_for_timeout(150)
    touch("touchEnd")
    screen.detach()


def make_move(page, solution):
    for stroke in page.evaluate(_STROKE, dict(solution)):
        swipe(page, *stroke)
