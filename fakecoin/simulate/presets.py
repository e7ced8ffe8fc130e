"""Ready-made sources with plain names."""

from dataclasses import dataclass

from fakecoin.simulate.drift import Drift
from fakecoin.simulate.source import Correlated, DriftingFaker, IdealCoin, Source, TossedCoin


@dataclass(frozen=True)
class Preset:
    title: str
    description: str
    source: Source
    is_fake: bool = True


PRESETS = {
    "ideal-coin": Preset(
        "Ideal coin", "Heads or tails at even odds, with no memory.", IdealCoin(), is_fake=False
    ),
    "tossed-coin": Preset(
        "Tossed coin",
        "A fair coin tossed by hand: it lands as it started 51% of the time.",
        TossedCoin(),
        is_fake=False,
    ),
    "switches-too-often": Preset(
        "Switches too often",
        "Changes side 65% of the time, so its runs are short.",
        Correlated(covariances=[-0.3]),
    ),
    "streaky": Preset(
        "Streaky",
        "Repeats the last flip 65% of the time, so its runs are long.",
        Correlated(covariances=[0.3]),
    ),
    "balances-the-count": Preset(
        "Balances the count",
        "Makes up for recent heads with tails, and the other way round.",
        Correlated(covariances=[0, -0.15, -0.15, -0.1]),
    ),
    "favours-heads": Preset(
        "Favours heads", "Gives heads 62% of the time, with no memory.", Correlated(0.62, [0])
    ),
    "drifts": Preset(
        "Drifts",
        "Starts by switching a little too often; its habits then wander.",
        DriftingFaker(covariances=[-0.15, 0, 0]),
    ),
    "changes-tactics": Preset(
        "Changes tactics",
        "Now and then one habit turns into its opposite, so that averages look fair.",
        DriftingFaker(covariances=[-0.4, 0.1], drift=Drift(epsilon=0.01, delta=0.02)),
    ),
    "rethinks-everything": Preset(
        "Rethinks everything",
        "Now and then it stops, and each of its habits may turn into its opposite.",
        DriftingFaker(0.55, [-0.35, 0.1], Drift(epsilon=0.01, delta=0.03, together=True)),
    ),
}
