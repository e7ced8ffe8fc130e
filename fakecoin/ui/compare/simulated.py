"""The comparison, run live on simulated fakers."""

from functools import lru_cache

import numpy as np
import streamlit as st

from fakecoin.detect.calibration import WATCHED_FLIPS
from fakecoin.flips import NamedSequence
from fakecoin.simulate import PRESETS
from fakecoin.ui.compare.report import show_report
from fakecoin.ui.linked import Choice, Number

_MIX = "A mix of all kinds"
_FAKERS = {preset.title: preset for preset in PRESETS.values() if preset.is_fake}

FAKER = Choice("faker", _MIX, [_MIX, *_FAKERS])
COUNT = Number("count", 100, 10, 2_000, 50)
SEED = Number("seed", 1, 0, 999_999, 1)


def show() -> None:
    from fakecoin.ui.compare.jobs import comparison_of

    with st.container(horizontal=True):
        faker = FAKER.menu("Kind of faker", width=300)
        count = COUNT.field("How many", width=160)
        seed = SEED.field("Seed", width=160)
    description = (
        "Each of the simulator's fakers in turn." if faker == _MIX else _FAKERS[faker].description
    )
    st.caption(
        f"{description} These are simulated from the paper's own model. They are simpler than "
        "real people, so a simple test that looks for just their habit can win."
    )
    show_report(comparison_of(_simulate(faker, count, seed)))


@lru_cache(maxsize=16)
def _simulate(faker: str, count: int, seed: int) -> list[NamedSequence]:
    rng = np.random.default_rng(seed)
    titles = list(_FAKERS) if faker == _MIX else [faker]
    return [
        NamedSequence(str(number + 1), flips, is_fake=True, source=f"{title} (simulated)")
        for title, numbers in zip(titles, np.array_split(range(count), len(titles)), strict=True)
        for number, flips in zip(
            numbers, _FAKERS[title].source.sample(WATCHED_FLIPS, len(numbers), rng=rng), strict=True
        )
    ]
