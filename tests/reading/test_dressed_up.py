"""Clean data, dressed at random: the reader gives those data or asks. It never gives others."""

import random
import re
import statistics

import pytest

from mle_core.reading import AmbiguousError, read_data
from mle_core.reading.roles import choose_roles
from mle_core.reading.selection import select

STATISTICS = [
    statistics.fmean,
    statistics.stdev,
    sum,
    statistics.median,
    lambda x: statistics.stdev(x) / len(x) ** 0.5,
    len,
    min,
    max,
]
# A title, three headings and a group's name; then the words for STATISTICS.
LANGUAGES = [
    (
        "Lab report|Trial|Name|Mass|Group",
        "Average mass|Std dev|Total|Median|SEM|n|Smallest|Largest",
    ),
    (
        "Messprotokoll 3|Versuch|Person|Masse (g)|Gruppe",
        "Mittelwert|Standardabw.|Summe|Zentralwert|Standardfehler|Anzahl|Minimum|Maximum",
    ),
    (
        "Relevé de mesures|Essai|Nom|Durée|Série",
        "Moyenne|Écart type|Somme|Médiane|Erreur type|Effectif|Plus petit|Plus grand",
    ),
    (
        "Mittaukset|Koe|Nimi|Paino|Ryhmä",
        "Keskiarvo|Keskihajonta|Yhteensä|Mediaani|Keskivirhe|Lukumäärä|Pienin|Suurin",
    ),
    (
        "Результаты опыта|Опыт|Имя|Масса|Группа",
        "Среднее|Ст. откл.|Итого|Медиана|Ошибка|Число|Мин.|Макс.",
    ),
    ("測定結果|番号|名前|質量|班", "平均|標準偏差|合計|中央値|標準誤差|個数|最小|最大"),
]
NAMES = re.findall(
    r"\w+", "Ann Omar Li Max Zoe Ivan Kofi Mia Noor Ravi Sam Tove Uma Yuki Eve Hugo Pia Gus"
)
STYLES = [(",", "."), (";", ","), ("\t", "."), ("\t", ","), (";", "."), (" ", "."), (" | ", ".")]


def dressed(seed, clean=False):
    """Some values, and a table that holds them."""
    rng = random.Random(seed)
    (title, number, name, heading, group), words = (x.split("|") for x in rng.choice(LANGUAGES))
    separator, mark = rng.choice(STYLES)
    digits, centre = rng.choice([1, 2]), rng.choice([5, 40, 300])
    kind = rng.choice(["numbers", "letters", "codes", "names", "groups", "bare"])
    names = iter(rng.sample(NAMES, len(NAMES)))
    labels = {
        "numbers": lambda part, row: [str(row + 1)],
        "letters": lambda part, row: [chr(ord("A") + row)],
        "codes": lambda part, row: [f"S{part + 1}{row:02}"],
        "names": lambda part, row: [next(names)],
        "groups": lambda part, row: [group + "ABC"[part]],
        "bare": lambda part, row: [],
    }[kind]
    first = {"numbers": [number], "bare": []}.get(kind, [name])

    def written(value, places=digits):
        return f"{value:.{0 if isinstance(value, int) else places}f}".replace(".", mark)

    lines, values = [], []
    if not clean:
        settings = [f"Gain{separator}10", f"Offset{separator}0"]
        above = [[], [title], [title, ""], [f"# {title}"], [title, "Gain: 10", ""], [*settings, ""]]
        lines += rng.choice(above)
    lines.append(separator.join([*first, heading]))
    chosen = rng.sample(range(3), rng.randint(1, 2)) + rng.sample(range(3, 8), rng.randint(0, 3))
    chosen = [] if clean or rng.random() < 0.15 else chosen
    gap_above, gap_below = (rng.random() < 0.3 and not clean for _ in range(2))
    places = digits + rng.randint(1, 2)
    for part in range(rng.choice([1, 1, 2, 3])):
        x = [round(rng.gauss(centre, centre / 8), digits) for _ in range(rng.randint(4, 6))]
        lines += [separator.join([*labels(part, row), written(v)]) for row, v in enumerate(x)]
        lines += [""] * gap_above
        for at in chosen:
            between = ": " if kind == "bare" else separator
            lines.append(words[at] + between + written(STATISTICS[at](x), places))
        lines += [""] * gap_below
        values += x
    if not clean and rng.random() < 0.2:
        lines += ["", f"{title} – {name}"]
    return values, rng.choice(["\n", "\r\n"]).join(lines)


def fitted(text):
    """The values that the page would fit, or None if it would ask."""
    try:
        reading = read_data(text)
        return select(reading, choose_roles(reading, {})).sample.values.tolist()
    except AmbiguousError:
        return None


@pytest.mark.parametrize(("clean", "most_questions"), [(False, 0.06), (True, 0.02)])
def test_the_data_come_back_or_the_reader_asks(clean, most_questions):
    seeds, questions = range(400), 0
    for seed in seeds:
        values, text = dressed(seed, clean)
        found = fitted(text)
        assert found in (values, None), text
        questions += found is None
    assert questions <= most_questions * len(seeds)


def undressed(seed):
    """Coarse or skewed values beside other columns, where rows match statistics by chance."""
    rng = random.Random(seed)
    size = rng.randint(3, len(NAMES))
    draws = [
        lambda: rng.randint(0, 6),
        lambda: rng.randint(40, 99),
        lambda: round(rng.expovariate(0.01)),
        lambda: round(rng.lognormvariate(0, 1.5), 2),
        lambda: round(rng.gauss(20, 3), 1),
    ]
    values, others = ([draw() for _ in range(size)] for draw in rng.choices(draws, k=2))
    labels = rng.choice(
        [
            rng.sample(NAMES, size),
            rng.choices(["red", "green", "dark blue"], k=size),
            [rng.choice("ABC") + str(rng.randint(1, 99)) for _ in values],
            None,
        ]
    )
    rows = zip(labels, values, strict=True) if labels else zip(values, others, strict=True)
    return values, "\n".join(["a,b", *(f"{left},{right}" for left, right in rows)])


def test_no_row_of_a_clean_table_is_lost_to_a_coincidence():
    tables = [undressed(seed) for seed in range(500)]
    found = [fitted(text) for _, text in tables]
    for (values, text), each in zip(tables, found, strict=True):
        assert each in (values, None), text
    assert found.count(None) <= 0.04 * len(tables)
