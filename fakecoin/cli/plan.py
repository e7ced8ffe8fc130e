"""``fakecoin plan``"""

from typing import Annotated, Literal

import typer

from fakecoin.cli.output import JsonFlag, print_json, print_table, say
from fakecoin.errors import require_within
from fakecoin.report.study.plans import plan_json, plan_words
from fakecoin.simulate.source import SAME_SIDE_RATE
from fakecoin.study import planning
from fakecoin.study.priors import DEFAULT, FOLLOW_UP

_CURVE_STRIDE = 4


def command(
    tossers: Annotated[int, typer.Option(help="How many will toss.")] = planning.USUAL_TOSSERS,
    rate: Annotated[
        float, typer.Option(help="A typical tosser's true same-side rate, in percent.")
    ] = 100 * SAME_SIDE_RATE,
    spread: Annotated[
        float, typer.Option(help="The standard deviation between tossers, in percentage points.")
    ] = 100 * planning.PUBLISHED_SPREAD,
    chance: Annotated[
        float, typer.Option(help="The wanted chance of strong evidence, in percent.")
    ] = 100 * planning.USUAL_CHANCE,
    seconds: Annotated[
        float, typer.Option(help="The time that a toss takes.")
    ] = planning.SECONDS_A_TOSS,
    preset: Annotated[
        Literal["default", "published"], typer.Option(help="How the tosses will be analysed.")
    ] = "default",
    as_json: JsonFlag = False,
) -> None:
    """Work out how many tosses, and hours, a study of the same-side bias needs."""
    require_within("The seconds for a toss", seconds, *planning.LIMITS["seconds"])
    priors = FOLLOW_UP if preset == "published" else DEFAULT
    plan = planning.Plan(tossers, rate / 100, spread / 100, chance / 100, priors)
    if as_json:
        print_json(plan_json(plan, seconds))
        return
    headline, *details = plan_words(plan, seconds)
    for line in headline, "", *details, "":
        say(line)
    curve = list(plan.curve().items())[::_CURVE_STRIDE]
    rows = [(f"{each:,}", f"{share:.0%}") for each, share in curve]
    print_table(["Tosses each", "Chance of strong evidence"], rows)
