"""Fit any built-in model to a classic data set, pasted numbers or a file."""

import streamlit as st

from mle_core.lessons.fit.analysis import Request, analyse, compare, first_model, held_values
from mle_core.models import FAMILIES, get_model
from mle_core.reading.selection import Roles, select
from pages.parts import controls, lesson
from pages.parts.confidence import chosen_level
from pages.parts.explorer import explorer
from pages.parts.fit import data_source
from pages.parts.fit.column_roles import choose_roles
from pages.parts.fit.data_preview import show_account, show_table
from pages.parts.fit.results import show_comparison, show_downloads
from pages.parts.lesson import Case
from pages.parts.report import show_report
from pages.parts.section_choice import choose_section

MULTIVARIATE = "multivariate_normal"
MODELS = {name: family.title for name, family in FAMILIES.items()}
MODELS[MULTIVARIATE] = "multivariate normal"
FEW_CELLS = 1000

heading, top = st.container(), controls.row()
with top:
    kind = data_source.choose_kind()
    source = data_source.classic() if kind == "classic" else None
dataset = source.dataset if source else None
with heading:
    about = dataset.description if dataset else "Bring some numbers and choose a model."
    lesson.opening("Fit your own data", f"{about} Is there a best fit, and how sure is it?")

if source:
    entry = preview = top.popover("Columns").container()
else:
    entry, preview = st.columns(2)
    with entry:
        source = data_source.pasted() if kind == "paste" else data_source.uploaded()
if dataset:
    with entry:
        lesson.credit(f"Data: {dataset.credit}.")

with entry:
    table = data_source.read(source)
reading = table.reading
few = len(reading.places) * len(reading.columns) <= FEW_CELLS
with preview:
    show_table(reading)

with top:
    name = controls.choice(
        "model",
        "Model",
        MODELS,
        dataset.model if dataset else first_model(table),
        style="list",
        clears=data_source.MODEL_KEYS,
        width=170,
    )
with entry:
    usual = dataset and Roles(
        dataset.value_columns, dataset.frequency_column, dataset.censoring_column
    )
    roles = choose_roles(table, usual or table.suggested, several=name == MULTIVARIATE)

chosen = None
try:
    chosen = source.once("Choosing rows…", select, reading, roles, quick=few)
finally:  # what was read is worth seeing even when it cannot be used
    with preview:
        show_account(reading, chosen)
model = get_model(name, dimension=len(roles.values))
with top:
    held = controls.text(
        "fixed",
        "Hold fixed",
        "",
        placeholder=f"e.g. {model.names[-1]} = {0.5 if model.parameters[-1].upper == 1 else 1}",
        help="The parameters: " + ", ".join(model.names[:20]) + ". Put commas between several.",
        width=140,
    )
fixed = held_values(held, model)
with top:
    pair, mode = choose_section([each for each in model.parameters if each.name not in fixed])
columns = ("value",) if roles.pooled else roles.values
credit = dataset.credit.replace("*", "") if dataset else ""
request = Request(model, tuple(fixed.items()), pair, mode, chosen_level(), columns, credit)
quick = few and len(model.names) <= 2
analysis = source.once("Fitting…", analyse, chosen.sample, request, quick=quick)
explorer(analysis.scene)

if dataset:
    with heading if lesson.projected() else st.container():
        lesson.credit(f"Data: {dataset.credit}.")
    lesson.what_if(
        [
            Case(
                "the shape is known",
                {"fixed": "shape = 1"},
                "A gamma with shape 1 is an exponential, so the scale is simply the mean.",
            ),
            Case(
                "some times are censored",
                {"set": "remission"},
                "The steps are the Kaplan–Meier curve: the data's own estimate of the share still "
                "in remission.",
            ),
            Case(
                "we ignore the censoring",
                {"set": "remission", "cens": "none"},
                "Each patient last seen in remission now counts as a relapse, so remission looks "
                "far shorter than it was.",
            ),
            Case(
                "the model is wrong",
                {"set": "old_faithful", "model": "normal"},
                "The peak is sharp, yet one bell cannot fit two humps. See the Q-Q plot below.",
            ),
            Case(
                "there is no maximum",
                {"set": "horse_kicks", "model": "negative_binomial"},
                "These counts' variance (with divisor n) is below their mean, and a negative "
                "binomial's is always above. It can only creep towards the Poisson.",
            ),
        ]
    )
lesson.stop_if_projected()

several = len(columns) > 1
show_report(analysis.report, "Squared Mahalanobis distance" if several else columns[0])

if not several:
    lesson.prose(
        "## Would another family do better?\n\n"
        "More parameters make a high ℓ easier to reach, so both scores charge for them: "
        "$\\text{AIC} = 2m - 2\\ell$ and $\\text{BIC} = m\\ln n - 2\\ell$, "
        "for $m$ parameters and $n$ "
        "observations. Lower is better, and a gap in AIC below about 2 is weak evidence. "
        "Here no parameter is held fixed."
    )
    if controls.toggle("compare", "Compare all suitable families", default=few):
        rankings = source.once("Fitting every family…", compare, chosen.sample, model.discrete)
        show_comparison(rankings, name)

show_downloads(analysis, chosen.sample)
