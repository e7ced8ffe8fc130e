"""The product's colours. Each reads on the light and the dark background; none stands alone."""

HEADS = "#e9a820"
TAILS = "#3577d4"
FAKE = "#e0503c"
REAL = "#12998a"
ACCENT = "#7a68f0"
NEUTRAL = "#8b8a99"

SERIES = (ACCENT, HEADS, REAL, FAKE, TAILS, "#c860a8", "#56b4e9", "#a07a50", NEUTRAL)

CSS_VARIABLES = (
    f"--heads: {HEADS}; --tails: {TAILS}; --fake: {FAKE}; --real: {REAL}; "
    f"--accent: {ACCENT}; --neutral: {NEUTRAL};"
)


def faded(colour: str, opacity: float = 0.2) -> str:
    """A colour for bands and clouds.

    >>> faded("#ff0080", 0.5)
    'rgba(255,0,128,0.5)'
    """
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"
