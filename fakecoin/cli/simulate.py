"""``fakecoin simulate``"""

from typing import Annotated

import typer

from fakecoin.cli.output import JsonFlag, print_json
from fakecoin.detect import learned_filter
from fakecoin.errors import InputError, require_among
from fakecoin.flips import to_text
from fakecoin.simulate import PRESETS, Correlated, Drift, DriftingFaker, Source, TossedCoin

_PRESET_NAMES = (*PRESETS, "person")


def command(
    flips: Annotated[int, typer.Option(help="The length of each sequence.")] = 200,
    count: Annotated[int, typer.Option(help="How many sequences.")] = 1,
    preset: Annotated[str | None, typer.Option(help=f"One of: {', '.join(_PRESET_NAMES)}.")] = None,
    p: Annotated[float | None, typer.Option(help="The chance of heads; default 0.5.")] = None,
    covariances: Annotated[
        str | None,
        typer.Option(
            metavar="B1,B2", help="Of ±1 flips, from lag 1. Below 0 switches; above 0 repeats."
        ),
    ] = None,
    drift: Annotated[
        float | None, typer.Option(help="Let p and the covariances drift by this step (ε).")
    ] = None,
    sign_change: Annotated[
        float | None, typer.Option(help="The chance at each flip that a habit turns (δ).")
    ] = None,
    together: Annotated[
        bool, typer.Option("--together", help="Let sign changes strike several habits at once.")
    ] = False,
    same_side: Annotated[
        float | None, typer.Option(help="A tossed coin that lands as it started this often.")
    ] = None,
    seed: Annotated[int | None, typer.Option(min=0, help="Makes the output repeatable.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Print simulated flips, one H/T sequence a line. With no settings, a fair coin's."""
    if together and sign_change is None:
        raise InputError("--together needs --sign-change.")
    has_habits = any(value is not None for value in (p, covariances, drift, sign_change))
    if has_habits + (preset is not None) + (same_side is not None) > 1:
        raise InputError(
            "Give one source: --preset, or --same-side, or a faker's settings such as --p."
        )

    source: Source
    p = 0.5 if p is None else p
    if preset is not None:
        require_among("preset", preset, _PRESET_NAMES)
        source = learned_filter() if preset == "person" else PRESETS[preset].source
    elif same_side is not None:
        source = TossedCoin(same_side)
    elif drift is None and sign_change is None:
        source = Correlated(p, _numbers(covariances))
    else:
        change = Drift(Drift.epsilon if drift is None else drift, sign_change or 0.0, together)
        source = DriftingFaker(p, _numbers(covariances) or DriftingFaker.covariances, change)

    lines = [to_text(row) for row in source.sample(flips, count, rng=seed)]
    if as_json:
        print_json(lines)
    else:
        print("\n".join(lines))


def _numbers(text: str | None) -> list[float]:
    try:
        return [float(part) for part in text.replace("−", "-").split(",")] if text else []
    except ValueError:
        raise InputError(
            f"--covariances takes numbers with commas between, such as -0.2,0.1, not {text!r}."
        ) from None
