"""The classic data sets that the chapters use, each with its units and its source."""

from pathlib import Path
from typing import Any

import pandas as pd

_ABOUT: dict[str, dict[str, Any]] = {
    "anscombe": {
        "description": "Four invented data sets with one fitted line and four different shapes.",
        "units": {f"{axis}{number}": "none" for number in "1234" for axis in "xy"},
        "citation": "Anscombe, F. J. (1973). Graphs in statistical analysis. "
        "The American Statistician 27, 17–21.",
    },
    "arbuthnot": {
        "description": "Boys and girls christened in London each year from 1629 to 1710.",
        "units": {"year": "year", "males": "christenings", "females": "christenings"},
        "citation": "Arbuthnot, J. (1710). An argument for Divine Providence, taken from the "
        "constant regularity observ'd in the births of both sexes. "
        "Philosophical Transactions 27, 186–190.",
    },
    "cars": {
        "description": "Speeds and stopping distances of 50 cars in the 1920s.",
        "units": {"speed": "mph", "distance": "ft"},
        "citation": "Ezekiel, M. (1930). Methods of Correlation Analysis. Wiley.",
    },
    "galton": {
        "description": "Heights of 934 adult children and their parents, in 205 families.",
        "units": {
            "family": "label",
            "father": "inches",
            "mother": "inches",
            "midparent": "inches, (father + 1.08 × mother)/2",
            "sex": "female or male",
            "child": "inches",
        },
        "citation": "Galton, F. (1886). Regression towards mediocrity in hereditary stature. "
        "Journal of the Anthropological Institute 15, 246–263. "
        "Transcribed from Galton's notebook by Beverley Shipley (2001).",
    },
    "longley": {
        "description": "Seven nearly collinear measures of the US economy, 1947 to 1962.",
        "units": {
            "gnp_deflator": "1954 = 100",
            "gnp": "billions of dollars",
            "unemployed": "tens of thousands",
            "armed_forces": "tens of thousands",
            "population": "millions aged 14 or over",
            "year": "year",
            "employed": "millions",
        },
        "citation": "Longley, J. W. (1967). An appraisal of least squares programs for the "
        "electronic computer from the point of view of the user. "
        "Journal of the American Statistical Association 62, 819–841.",
    },
    "michelson": {
        "description": "The speed of light, measured in five experiments of 20 runs in 1879.",
        "units": {"experiment": "1 to 5", "run": "1 to 20", "speed": "km/s above 299,000"},
        "citation": "Michelson, A. A. (1882). Experimental determination of the velocity of light "
        "made at the United States Naval Academy, Annapolis. Astronomical Papers 1, 135–138.",
    },
    "newcomb": {
        "description": "Newcomb's 66 timings of light over a known distance in 1882.",
        "units": {"time": "ns above 24,800"},
        "citation": "Stigler, S. M. (1977). Do robust estimators work with real data? "
        "Annals of Statistics 5, 1055–1098.",
    },
    "ozone": {
        "description": "Ozone and the weather in New York, each day from May to September 1973.",
        "units": {
            "temperature": "°F",
            "ozone": "ppb",
            "wind": "mph",
            "month": "5 to 9",
            "day": "1 to 31",
        },
        "citation": "Chambers, J. M., Cleveland, W. S., Kleiner, B. and Tukey, P. A. (1983). "
        "Graphical Methods for Data Analysis. Wadsworth. The readings are those of the New York "
        "State Department of Conservation and the National Weather Service.",
    },
    "phones": {
        "description": "Telephone calls in Belgium each year from 1950 to 1973.",
        "units": {"year": "year", "calls": "millions"},
        "citation": "Rousseeuw, P. J. and Leroy, A. M. (1987). "
        "Robust Regression and Outlier Detection. Wiley.",
    },
    "puromycin": {
        "description": "The rate of an enzyme's reaction, with and without the drug puromycin.",
        "units": {
            "concentration": "ppm",
            "rate": "counts/min/min",
            "state": "treated or untreated",
        },
        "citation": "Treloar, M. A. (1974). Effects of Puromycin on Galactosyltransferase in "
        "Golgi Membranes. M.Sc. thesis, University of Toronto.",
    },
    "shuttle": {
        "description": "Launch temperature and O-ring damage on 23 space shuttle flights.",
        "units": {"temperature": "°F", "damage": "1 if any O-ring was damaged, else 0"},
        "citation": "Dalal, S. R., Fowlkes, E. B. and Hoadley, B. (1989). Risk analysis of the "
        "space shuttle: pre-Challenger prediction of failure. "
        "Journal of the American Statistical Association 84, 945–957.",
    },
    "stackloss": {
        "description": "Ammonia lost on 21 days by a plant that makes nitric acid.",
        "units": {
            "air_flow": "the plant's rate of operation",
            "water_temp": "°C",
            "acid_conc": "parts per 1000 above 500",
            "stack_loss": "parts per 1000 of the ammonia",
        },
        "citation": "Brownlee, K. A. (1965). Statistical Theory and Methodology in Science and "
        "Engineering, 2nd edition, 491–500. Wiley.",
    },
    "weldon": {
        "description": "How many of 12 dice showed a five or a six, in 26,306 throws.",
        "units": {"fives_or_sixes": "dice out of 12", "throws": "throws with that result"},
        "citation": "Pearson, K. (1900). On the criterion that a given system of deviations from "
        "the probable… Philosophical Magazine, series 5, 50, 157–175.",
    },
}


def load_dataset(name: str) -> pd.DataFrame:
    """Return a fresh copy of one of the course's data sets.

    Parameters
    ----------
    name
        One of anscombe, arbuthnot, cars, galton, longley, michelson, newcomb, ozone, phones,
        puromycin, shuttle, stackloss and weldon.

    Returns
    -------
    pandas.DataFrame
        Its ``attrs`` hold a ``"description"``, the ``"units"`` of each column and a ``"citation"``.

    Examples
    --------
    >>> cars = load_dataset("cars")
    >>> len(cars), cars.attrs["units"]
    (50, {'speed': 'mph', 'distance': 'ft'})
    """
    key = str(name).lower()
    if key not in _ABOUT:
        raise ValueError(
            f"There is no data set called {name!r}. Choose from {', '.join(_ABOUT)}, "
            "or use read_table for a file of your own."
        )
    table = pd.read_csv(Path(__file__).parent / "csv" / f"{key}.csv", encoding="utf-8")
    table.attrs = {**_ABOUT[key], "units": dict(_ABOUT[key]["units"])}
    return table
