"""Fit any built-in model to a classic data set, pasted numbers or a file."""

from mle_core.lessons.controls import Download
from mle_core.lessons.fit import LESSON
from mle_core.lessons.fit.covariates import tested_columns
from mle_core.scripts.listing import DATA_FILE
from pages.parts import lesson
from pages.parts.comparison import show_comparison
from pages.parts.enquiries import show_enquiries
from pages.parts.onwards import offer_other_lessons
from pages.parts.report import show_report, show_test

settings = lesson.opened(LESSON)
analysis, columns = settings.analysis(), settings.request.columns
several = len(columns) > 1
show_report(analysis.report, "Squared Mahalanobis distance" if several else columns[0])

if settings.roles.covariates:
    lesson.prose(
        "## Do these columns matter?\n\n"
        "Drop some columns, fit again, and see how far the top of ℓ falls. Twice that fall is the "
        "*likelihood-ratio statistic*. A small p-value says that chance alone would seldom give "
        "so large a fall."
    )
    with lesson.controls("test") as form:
        tested_columns(form, settings.roles.covariates)
    show_test(analysis.test)

show_enquiries([row.parameter for row in analysis.report.rows], settings.answers())

if not several and not settings.request.regression:
    lesson.prose(
        "## Would another family do better?\n\n"
        "More parameters make a high ℓ easier to reach, so both scores charge for them: "
        "$\\text{AIC} = 2m - 2\\ell$ and $\\text{BIC} = m\\ln n - 2\\ell$, "
        "for $m$ parameters and $n$ "
        "observations. Lower is better, and a gap in AIC below about 2 is weak evidence. "
        "Here no parameter is held fixed."
    )
    with lesson.controls("compare") as form:
        comparing = form.toggle(
            "compare",
            "Compare all suitable families",
            default=settings.few and not settings.request.seen,
        )
    if comparing:
        show_comparison(settings.comparisons(), settings.request.model.name)

offer_other_lessons()
lesson.prose("## Take it away")
with lesson.controls("files") as form:
    form.add(Download("results.csv", "Download the results"))
    form.add(Download("fit.py", "Python script"))
    form.add(Download("fit.R", "R script"))
    if settings.needs_data_file:
        form.add(Download(DATA_FILE, f"{DATA_FILE}, which the scripts read"))
lesson.scripts(*settings.scripts())
