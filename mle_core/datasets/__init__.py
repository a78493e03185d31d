"""Classic data sets. Wherever one is shown, its credit is shown with it."""

from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files
from io import StringIO

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mle_core.errors import DataError
from mle_core.sample import Sample


@dataclass(frozen=True)
class Dataset:
    """A data set, the part each column plays, and the model it is usually met with."""

    name: str
    title: str
    description: str
    credit: str
    """Markdown."""
    model: str
    value_columns: tuple[str, ...]
    frequency_column: str | None = None
    censoring_column: str | None = None
    """1 marks a right-censored time."""
    covariate_columns: tuple[str, ...] = ()
    trials_column: str | None = None
    exposure_column: str | None = None

    @cached_property
    def text(self) -> str:
        """The CSV file."""
        return (files(__package__) / f"{self.name}.csv").read_text(encoding="utf-8")

    @cached_property
    def table(self) -> pd.DataFrame:
        return pd.read_csv(StringIO(self.text))

    @cached_property
    def columns(self) -> dict[str, NDArray[np.float64]]:
        """The numeric ones."""
        numeric = self.table.select_dtypes("number")
        table = numeric.to_numpy(float, copy=True)
        table.flags.writeable = False  # every visitor shares these arrays
        return dict(zip(numeric, table.T, strict=True))

    @property
    def values(self) -> NDArray[np.float64]:
        """The observations: a vector, or one row each where there are several value columns."""
        chosen = [self.columns[name] for name in self.value_columns]
        return chosen[0] if len(chosen) == 1 else np.column_stack(chosen)

    @cached_property
    def sample(self) -> Sample:
        return Sample(
            self.values,
            censored=self.columns[self.censoring_column] if self.censoring_column else None,
            weights=self.columns[self.frequency_column] if self.frequency_column else None,
        )


DATASETS = {
    dataset.name: dataset
    for dataset in (
        Dataset(
            "air_conditioning",
            "Air-conditioning failures",
            "Hours between failures of an aircraft's air conditioning.",
            "Proschan (1963), *Technometrics* 5, 375–383",
            model="gamma",
            value_columns=("hours",),
        ),
        Dataset(
            "remission",
            "Leukaemia remission",
            "Weeks in remission for 21 patients given 6-MP. Some had not relapsed when last seen.",
            "Gehan (1965), *Biometrika* 52, 203–233",
            model="weibull",
            value_columns=("weeks",),
            censoring_column="censored",
        ),
        Dataset(
            "horse_kicks",
            "Deaths by horse kick",
            "Deaths in a year in each of ten Prussian army corps, over twenty years.",
            "von Bortkiewicz (1898), *Das Gesetz der kleinen Zahlen*",
            model="poisson",
            value_columns=("deaths",),
            frequency_column="corps_years",
        ),
        Dataset(
            "alpha_counts",
            "Alpha particles",
            "Particles counted in each of 2,608 intervals of an eighth of a minute.",
            "Rutherford and Geiger (1910)",
            model="poisson",
            value_columns=("particles",),
            frequency_column="intervals",
        ),
        Dataset(
            "speed_of_light",
            "The speed of light",
            "A hundred measurements, in km/s above 299,000.",
            "Michelson (1882), *Astronomic Papers* 1",
            model="normal",
            value_columns=("km_per_s_minus_299000",),
        ),
        Dataset(
            "old_faithful",
            "Old Faithful",
            "How long the geyser erupted, and the wait until it next did, in minutes.",
            "Härdle (1991), *Smoothing Techniques*; "
            "Azzalini and Bowman (1990), *Applied Statistics* 39, 357–365",
            model="normal_mixture",
            value_columns=("waiting_minutes",),
        ),
        Dataset(
            "covariance_sample",
            "Simulated correlated pairs",
            "200 pairs from a bivariate normal with variances 2 and covariance 1.",
            "The simulation in STA313 Handout 3 (2004), *Numerical MLE for the Multivariate "
            "Normal*, redrawn in R with its seed",
            model="multivariate_normal",
            value_columns=("x1", "x2"),
        ),
    )
}
REGRESSIONS = {
    dataset.name: dataset
    for dataset in (
        Dataset(
            "stopping",
            "Stopping distances",
            "The feet that 50 cars of the 1920s took to stop, against their speed in mph.",
            "Ezekiel (1930), *Methods of Correlation Analysis*",
            model="normal",
            value_columns=("distance",),
            covariate_columns=("speed",),
        ),
        Dataset(
            "challenger",
            "Challenger's O-rings",
            "Whether an O-ring was damaged on each of 23 shuttle flights, and the launch's °F.",
            "Dalal, Fowlkes and Hoadley (1989), *JASA* 84, 945–957",
            model="bernoulli",
            value_columns=("damaged",),
            covariate_columns=("temperature",),
        ),
        Dataset(
            "beetles",
            "Beetles and dose",
            "Flour beetles killed, out of those exposed to each of eight doses of a gas.",
            "Bliss (1935), *Annals of Applied Biology* 22, 134–167",
            model="binomial",
            value_columns=("killed",),
            covariate_columns=("log_dose",),
            trials_column="exposed",
        ),
        Dataset(
            "doctors",
            "Doctors who smoked",
            "Coronary deaths among British doctors, by smoking and by ten-year band of age.",
            "Doll and Hill (1966), *National Cancer Institute Monograph* 19, 205–268",
            model="poisson",
            value_columns=("deaths",),
            covariate_columns=("age", "smoker"),
            exposure_column="person_years",
        ),
        Dataset(
            "remission_arms",
            "Remission in two arms",
            "Weeks in remission for 21 patients given 6-MP and 21 controls.",
            "Gehan (1965), *Biometrika* 52, 203–233",
            model="weibull",
            value_columns=("weeks",),
            censoring_column="censored",
            covariate_columns=("arm",),
        ),
    )
}
CLASSICS = DATASETS | REGRESSIONS


def load(name: str) -> Dataset:
    """The data set called `name`, one of the keys of `CLASSICS`."""
    if name not in CLASSICS:
        raise DataError(f"There is no data set called “{name}”. Choose from {', '.join(CLASSICS)}.")
    return CLASSICS[name]
