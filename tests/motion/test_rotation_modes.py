"""Euler and axis-angle curves turn as their quaternion curve does, between the keys too."""

import numpy as np
import pytest

from rhycap_addon.motion import rotations
from rhycap_addon.motion.arrays import X, Y, Z, dot, unit
from rhycap_addon.motion.clip import Clip
from rhycap_addon.motion.curves import eased, flowing
from rhycap_addon.motion.rotation_modes import EulerTurn, axis_angles, eulers

AXES = {"X": X, "Y": Y, "Z": Z}
ORDERS = ["XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX"]


def curves():
    rng = np.random.default_rng(3)
    for _ in range(6):
        yield flowing(np.arange(8) * 0.3, rotations.same_sign(unit(rng.normal(size=(8, 4)))))
    for axis in AXES.values():
        # Two whole turns, through gimbal lock; then stopping in it and leaving another way.
        yield flowing(np.arange(14) * 0.2, rotations.about(axis, np.arange(14.0)))
        locked = rotations.about(axis, np.pi / 2.0)
        aside = rotations.multiply(locked, rotations.about(unit(X + 2 * Y - Z), 0.8))
        yield eased(np.arange(5) * 0.3, [rotations.IDENTITY, locked, locked, aside, locked])
        yield eased([0.0], [locked])


def worst_degrees(curve, turned):
    times_s = np.linspace(0.0, curve.times_s[-1], 4000)
    cosines = np.abs(dot(unit(curve.at(times_s)), turned(times_s)))
    return np.degrees(2.0 * np.arccos(min(cosines.min(), 1.0)))


@pytest.mark.parametrize("first", range(len(ORDERS)))
@pytest.mark.parametrize("together", [False, True])
def test_euler_curves_follow_through_whole_turns_and_gimbal_lock(first, together):
    turns = [
        EulerTurn(curve, ORDERS[(first + index) % len(ORDERS)], np.zeros(3))
        for index, curve in enumerate(curves())
    ]
    batches = [turns] if together else [[turn] for turn in turns]
    converted = [angles for batch in batches for angles in eulers(batch, Clip.tolerance)]
    for (curve, order, _), angles in zip(turns, converted, strict=True):
        assert angles.times_s[angles.is_pose] == pytest.approx(curve.times_s, abs=1e-9)

        def turned(times_s, angles=angles, order=order):
            by_axis = dict(zip("XYZ", angles.at(times_s).T, strict=True))
            return rotations.multiply(*(rotations.about(AXES[a], by_axis[a]) for a in order[::-1]))

        assert worst_degrees(curve, turned) < 0.2


@pytest.mark.parametrize("degrees", [(0, 90, 90, 20), (90, 90, 0), (60, 120), (0, 100, -95, 90)])
def test_a_hinge_on_the_middle_axis_moves_one_angle_through_gimbal_lock(degrees):
    curve = eased(np.arange(len(degrees)) * 0.3, rotations.about(Y, np.radians(degrees)))
    [angles] = eulers([EulerTurn(curve, "XYZ", np.zeros(3))], Clip.tolerance)
    x, y, z = np.degrees(angles.at(np.linspace(0.0, 1.0, 500))).T
    assert np.abs([x, z]).max() < 0.1
    assert (y.min(), y.max()) == pytest.approx((min(degrees), max(degrees)), abs=0.1)


def test_euler_angles_start_beside_the_present_ones():
    curve = eased([0.0], [rotations.about(X, 0.5)])
    for near in ([0.5 + 2 * np.pi, 0, 0], [0.5 - np.pi, np.pi, np.pi]):
        [angles] = eulers([EulerTurn(curve, "XYZ", np.array(near))], Clip.tolerance)
        assert angles.values[0] == pytest.approx(near, abs=1e-3)


def test_axis_angle_curves_follow_through_whole_turns():
    given = list(curves())
    for curve, keys in zip(given, axis_angles(given, Clip.tolerance), strict=True):

        def turned(times_s, keys=keys):
            values = keys.at(times_s)
            return rotations.about(unit(values[:, 1:]), values[:, 0])

        # The angle turns a corner at each whole turn, which keys 2 ms apart round off.
        assert worst_degrees(curve, turned) < 0.5
