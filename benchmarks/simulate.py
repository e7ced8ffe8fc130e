"""Each source against the time NumPy takes to draw as many uniform numbers."""

import timeit

import numpy as np

from fakecoin.simulate import PRESETS, Correlated, DriftingFaker, TimeVarying

FLIPS, COUNT = 200, 10_000
CONSTANT, DRIFTING = 5, 50

WAVE = np.sin(np.arange(FLIPS) / 10)[:, None]
SOURCES = [
    *(
        (
            preset.title,
            preset.source,
            DRIFTING if isinstance(preset.source, DriftingFaker) else CONSTANT,
        )
        for preset in PRESETS.values()
    ),
    ("Constant, 8 lags", Correlated(0.52, [0.02] * 8), CONSTANT),
    (
        "Time-varying, 3 lags",
        TimeVarying(0.5 + WAVE[:, 0] / 20, WAVE * [0.1, 0.05, 0.05]),
        CONSTANT,
    ),
    *(
        (f"Drifting, {lags} lags", DriftingFaker(covariances=[0] * lags), DRIFTING)
        for lags in (4, 5, 8)
    ),
]


def best_seconds(function, *arguments):
    return min(timeit.repeat(lambda: function(*arguments), number=1, repeat=3))


def main():
    uniforms = best_seconds(np.random.default_rng(0).random, (COUNT, FLIPS))
    print(f"{COUNT:,} sequences of {FLIPS} flips. NumPy's uniform numbers: {uniforms * 1e3:.1f} ms")
    for name, source, target in SOURCES:
        seconds = best_seconds(source.sample, FLIPS, COUNT)
        print(
            f"  {name:22}{seconds * 1e3:8.1f} ms {seconds / uniforms:6.1f} times (target {target})"
        )

    print("Ten times the input:")
    for name, flips, count in (
        ("streaky", 200_000, 1),
        ("streaky", 200, COUNT),
        ("drifts", 2000, 1),
        ("drifts", 200, COUNT),
    ):
        larger = (flips * 10, 1) if count == 1 else (flips, count * 10)
        small, large = (
            best_seconds(PRESETS[name].source.sample, *size) for size in ((flips, count), larger)
        )
        print(
            f"  {name}, {count:,} x {flips:,}: {small:.3f} s, then {large / small:.1f} times that"
        )


if __name__ == "__main__":
    main()
