"""A humanoid's motion, as it leaves the core."""

from collections.abc import Mapping
from dataclasses import dataclass

from .curves import Curve


@dataclass(frozen=True)
class Clip:
    """Quaternion curves by role, in the convention of `skeleton`.

    A dance also places the hips: their position and rotation are then in stage space.
    """

    rotations: Mapping[str, Curve]
    hips_m: Curve | None = None
    # How far a rig's own curves may stray from these quaternions: half a millimetre at a metre.
    tolerance: float = 2.5e-4
