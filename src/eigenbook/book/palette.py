"""Colours for Matplotlib figures. A page replaces each with the theme's CSS property."""

PAPER = "#fdfcfa"
INK = "#1f2328"
MUTED = "#667080"
RULE = "#dcdad5"
DATA = "#5b6470"
TRIAL = "#7a3db8"
PROJECTION = "#0b66b3"
RESIDUAL = "#b84a00"
AXIS = "#00755e"
GROUPS = (
    "#0b66b4",
    "#b84a01",
    "#00755f",
    "#7a3db9",
    "#b3266e",
    "#856a00",
    "#00728a",
    "#7d5540",
    "#55730a",
    "#5b6471",
)

# The colours that prose and formulas can refer to by name.
ROLES = {"data": DATA, "trial": TRIAL, "projection": PROJECTION, "residual": RESIDUAL, "axis": AXIS}

# The style sheet's custom property for each colour.
PROPERTIES = {
    PAPER: "--paper",
    INK: "--ink",
    MUTED: "--muted",
    RULE: "--rule",
    **{color: f"--{name}" for name, color in ROLES.items()},
    **{color: f"--group-{index}" for index, color in enumerate(GROUPS)},
}
