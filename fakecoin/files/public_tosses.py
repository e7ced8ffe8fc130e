"""The 350,757 public tosses of Bartoš et al., downloaded on request."""

import os
from pathlib import Path

import platformdirs

from fakecoin.errors import InputError
from fakecoin.files.read import read_study
from fakecoin.study.data import Study

CREDIT = (
    "Bartoš et al., “Fair coins tend to land on the same side they started: evidence from 350,757 "
    "flips” (arXiv:2310.04153; data at osf.io/pxu6r)"
)
PINNED_URL = (
    "https://raw.githubusercontent.com/Tiddy-Fje/coin-data-regression/"
    "6d7c383dbea52dc3a7bf5e309aac6b294c4a2c72/data/full-coin-data/coin%20data/data-raw/"
)
SHA256 = {
    "merged-bachelor.csv": "71596a5d4ffa66dc536f6bf45ee5f7335687af64003c6e3c02d1d0d02daf6a38",
    "merged-internet.csv": "2fa0173853cdd84d599583448eb62ceb05584b36a43550fb823184130f8d5486",
    "merged-marathon-MSc.csv": "2cdc13c4be7effec0c7bdeac3daa962779fdfe54066764cfbd97e20825324d5b",
    "merged-marathon-Manheim.csv": (
        "bb507dcddd511dcd6d04847215afa62bcee2f1c9a3a7c75cb66001b315abc9ea"
    ),
    "merged-marathon-PhD.csv": "99a06b2a1416031e2497efade49bf2c6be9da71467f99b615e8e3894ffcfe008",
    "merged-marathon.csv": "4f17158b7e3b38515d056b2b45b2106e14da8ea312cbcc723b191aeaa1edc34d",
    "merged-top-up.csv": "0b80fa9783b2c231fba2282ba0d2d53b203d9791c96dfa389f2c7583e8897f6c",
}
_TIMEOUT_SECONDS = 15


def public_tosses_cached() -> bool:
    return all((_cache() / name).is_file() for name in SHA256)


def fetch_public_tosses() -> Study:
    """Download the files that are not in the cache yet, and check every one by its hash.

    FAKECOIN_TOSSES_URL names a mirror, and FAKECOIN_CACHE the folder that keeps the files.
    """
    import pooch  # It is slow to import.

    pooch.get_logger().setLevel("WARNING")
    address = os.environ.get("FAKECOIN_TOSSES_URL", PINNED_URL).rstrip("/")
    downloader = pooch.HTTPDownloader(timeout=_TIMEOUT_SECONDS)
    try:
        paths = [
            pooch.retrieve(f"{address}/{name}", digest, name, _cache(), downloader=downloader)
            for name, digest in SHA256.items()
        ]
    except PermissionError as error:
        raise InputError(
            "The public tosses cannot be saved. Set FAKECOIN_CACHE to a folder that can be written."
        ) from error
    except OSError as error:
        raise InputError(
            "The public tosses could not be downloaded. Check the connection and try again."
        ) from error
    except ValueError as error:
        raise InputError(
            "The download does not match the published tosses, so it was thrown away. "
            "A network that asks you to sign in can cause this."
        ) from error
    return read_study(paths).study


def _cache() -> Path:
    folder = os.environ.get("FAKECOIN_CACHE") or platformdirs.user_cache_dir("fakecoin")
    return Path(folder) / "public-tosses"
