"""Numbers in words. Bayes factors are kept as logs throughout, so none overflows."""

import math
from collections.abc import Sequence

_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_STRENGTHS = ((100, "very strong"), (10, "strong"), (3, "moderate"), (1, "too weak to tell"))


def odds(log_bayes_factor: float) -> str:
    """A Bayes factor, with the side that it favours.

    >>> odds(7.766), odds(-1.7), odds(0.01), odds(5000)
    ('2,360 to 1 for', '5.5 to 1 against', 'even', '3.0 × 10²¹⁷¹ to 1 for')
    """
    digits = abs(log_bayes_factor) / math.log(10)
    if digits < math.log10(1.05):
        return "even"
    if digits < 6:
        size = f"{10**digits:.1f}" if digits < math.log10(9.95) else f"{rounded(10**digits, 3):,}"
    else:
        leading, carry = f"{10 ** (digits % 1):.1e}".split("e")
        size = f"{leading} × {power_of_ten(int(digits) + int(carry))}"
    return f"{size} to 1 {'for' if log_bayes_factor > 0 else 'against'}"


def chance_text(probability: float) -> str:
    """A posterior for people. No finite evidence is certainty, so it is never 0% or 100%.

    >>> [chance_text(p) for p in (0.0, 0.004, 0.5, 0.953, 1.0)]
    ['<0.1%', '0.4%', '50%', '95.3%', '>99.9%']
    """
    if probability < 0.001:
        return "<0.1%"
    if probability > 0.999:
        return ">99.9%"
    return f"{probability:.0%}" if 0.01 < probability < 0.945 else f"{probability:.1%}"


def power_of_ten(exponent: int) -> str:
    return f"{10**exponent:,}" if exponent < 6 else f"10{str(exponent).translate(_SUPERSCRIPTS)}"


def strength(log_bayes_factor: float) -> str:
    return next(words for least, words in _STRENGTHS if abs(log_bayes_factor) >= math.log(least))


def shown_name(name: str) -> str:
    return name or "(not given)"


def counted(number: int, noun: str) -> str:
    """
    >>> counted(1, "toss"), counted(1200, "toss"), counted(2, "coin")
    ('1 toss', '1,200 tosses', '2 coins')
    """
    ending = "" if number == 1 else "es" if noun.endswith("s") else "s"
    return f"{number:,} {noun}{ending}"


def listed(names: Sequence[str], most: int = 10) -> str:
    """
    >>> listed(["A", "B", "C"]), listed(["A", "B", "C", "D"], most=2)
    ('A, B and C', 'A, B and 2 more')
    """
    *first, last = [*names[:most], f"{len(names) - most:,} more"] if len(names) > most else names
    return f"{', '.join(first)} and {last}" if first else last


def rounded(number: float, digits: int) -> int:
    """A whole number with that many significant digits."""
    return round(float(f"{number:.{digits}g}"))
