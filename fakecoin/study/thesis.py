"""The totals that Amir Sahrani published for the thesis's 14 tossers."""

from fakecoin.study.data import Study, Tally

CREDIT = "Amir Sahrani, “How Fair is a Coin Toss?” (University of Amsterdam, 2023), table 2"

_RATES_AND_TOSSES = {
    "IrmaT": (0.504, 701),
    "JonasP": (0.510, 4996),
    "JillR": (0.5045, 6463),
    "MadlenH": (0.522, 7099),
    "HenrikG": (0.511, 7382),
    "FrantisekB": (0.499, 7900),
    "AdamF": (0.520, 8328),
    "AlexandraS": (0.534, 8434),
    "IngeborgR": (0.505, 8596),
    "KaleemU": (0.493, 14324),
    "DavidV": (0.506, 14999),
    "DavidKL": (0.526, 15000),
    "PierreG": (0.500, 15000),
    "AmirS": (0.497, 15012),
}


def published_totals() -> Study:
    """The table gives rounded rates, so each count may be a few tosses off."""
    tallies = []
    for tosser, (rate, tosses) in _RATES_AND_TOSSES.items():
        same_side = round(rate * tosses)
        tallies.append(
            Tally(tosser, "", same_side_only=same_side, other_side_only=tosses - same_side)
        )
    return Study(tallies=tuple(tallies))
