import itertools

import bpy
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support import measures, rigs
from support.lions import figure_of_height
from support.scripts import GESTURES, STANCES, STEPS, act, dance, random_actions

from rhycap_addon.dance.phrases import routines

RATES = [(24, 1.0), (30, 1.001), (60, 1.0)]


def performers():
    return [bpy.data.objects[name] for name in ("Head Dancer", "Tail Dancer", "Lion")]


@pytest.mark.parametrize(("fps", "base"), RATES)
def test_the_default_routine_keeps_every_bound(scene, fps, base):
    scene.render.fps, scene.render.fps_base = fps, base
    bpy.ops.rhycap.generate_dance()
    recording = measures.record(scene)
    assert 20 <= recording.times_s[-1] <= 30
    measures.assert_within_bounds(recording, pops=True)
    assert measures.key_share(scene, performers()[:2]) <= 0.5
    assert measures.key_share(scene, performers()) <= 0.5


@pytest.mark.parametrize("name", sorted(routines().keys() - {"new_year"}))
def test_each_routine_keeps_every_bound(scene, name):
    bpy.ops.rhycap.generate_dance(filepath=str(routines()[name]))
    recording = measures.record(scene)
    leaps = name in ("waking_lion", "high_lion", "full_show")
    measures.assert_within_bounds(recording, leaps=leaps, pops=True)
    assert measures.key_share(scene, performers()[:2]) <= 0.5
    assert name != "full_show" or recording.times_s[-1] >= 90


@pytest.mark.parametrize("lead", ["left", "right"])
@pytest.mark.parametrize("way", [{"step": step} for step in STEPS] + [{"turn": 45}], ids=str)
def test_all_25_transitions_keep_the_bounds(scene, tmp_path, lead, way):
    # Each ordered pair of stances comes once.
    order = [STANCES[int(digit)] for digit in "0102030411213142232433440"]
    assert len(set(itertools.pairwise(["horse", *order]))) == 25
    dance(tmp_path, [act(stance, 4, lead=lead, **way) for stance in order], tempo=150)
    measures.assert_within_bounds(measures.record(scene))


@settings(max_examples=12, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.integers(0, 2**32), st.sampled_from(RATES))
def test_random_scripts_keep_the_bounds(scene, tmp_path, seed, rate):
    scene.render.fps, scene.render.fps_base = rate
    dance(tmp_path, random_actions(seed, 12))
    measures.assert_within_bounds(measures.record(scene))


@pytest.mark.parametrize("exaggeration", [0, 2])
def test_the_grips_hold_through_every_gesture(scene, tmp_path, exaggeration):
    actions = [act(sixteenths=3, gesture=gesture) for gesture in GESTURES + GESTURES[::-3]]
    dance(tmp_path, actions, exaggeration=exaggeration)
    measures.assert_within_bounds(measures.record(scene))


@pytest.mark.parametrize("heights_m", [(1.2, 1.2), (2.1, 2.1), (1.2, 2.1), (2.1, 1.2)], ids=str)
def test_dancers_of_any_sizes_keep_the_bounds(scene, tmp_path, heights_m):
    for name, height_m in zip("AB", heights_m, strict=True):
        figure_of_height(name, scene.collection, height_m)
    bpy.ops.rhycap.generate_dance(head="A", tail="B")
    measures.assert_within_bounds(measures.record(scene, per_frame=2), built_in=False)
    dance(tmp_path, random_actions(7, 16))
    measures.assert_within_bounds(measures.record(scene), built_in=False)


@pytest.mark.parametrize("seed", [8, 15, 30])
def test_a_child_keeps_hold_of_a_giant_through_deep_cross_steps(scene, tmp_path, seed):
    for name, height_m in zip("AB", (2.1, 1.2), strict=True):
        figure_of_height(name, scene.collection, height_m)
    dance(tmp_path, random_actions(seed, 12), {"head": "A", "tail": "B"})
    measures.assert_within_bounds(measures.record(scene), built_in=False)


def _dancer(name, kind, scene):
    dancer = (
        rigs.make(kind) if isinstance(kind, str) else figure_of_height(name, scene.collection, kind)
    )
    dancer.name = name
    return name


@pytest.mark.parametrize(
    ("head", "tail", "seed"),
    [
        pytest.param("makehuman", "mixamo", 7, id="a long stance after a turn"),
        pytest.param("unreal", "def", 278, id="narrow hips"),
        pytest.param(2.1, 2.1, 442, id="a gathering step beside the rear foot"),
        pytest.param(1.7, 1.7, 1361, id="a gathering step beside the front foot"),
        pytest.param(2.1, 2.1, 345, id="knees while gathering"),
        pytest.param(1.9, 1.5, 131, id="a foot raised far behind"),
        pytest.param(2.1, 1.2, 63, id="crossing while held back"),
        pytest.param(2.1, 1.2, 78, id="the tail turned to the waist"),
        pytest.param(2.1, 1.2, 130, id="a small partner's knee"),
    ],
)
def test_legs_stay_apart_where_there_is_least_room(scene, tmp_path, head, tail, seed):
    cast = {"head": _dancer("A", head, scene), "tail": _dancer("B", tail, scene)}
    dance(tmp_path, random_actions(seed, 12), cast)
    measures.assert_within_bounds(measures.record(scene), built_in=False)


def test_the_grip_holds_as_a_far_foot_lets_the_body_spring_up(scene, tmp_path):
    cast = {"head": _dancer("A", 2.1, scene), "tail": _dancer("B", 2.1, scene)}
    dance(tmp_path, random_actions(327, 12), cast)
    assert measures.grip_m(measures.record(scene)) <= 0.005


@pytest.mark.parametrize("heights_m", [(1.9, 1.5), (2.1, 1.2), (1.2, 2.1)], ids=str)
def test_any_pair_stacks_and_takes_the_highest_greens(scene, tmp_path, heights_m):
    cast = {"head": _dancer("A", heights_m[0], scene), "tail": _dancer("B", heights_m[1], scene)}
    actions = [act(sixteenths=4, move="stack", gesture="high"), act("cat", 4, exaggeration=1)]
    dance(tmp_path, [*actions, act(move="pluck", height=2.3)], cast, exaggeration=0)
    measures.assert_within_bounds(measures.record(scene, per_frame=2), built_in=False, leaps=True)

    greens, jaw = scene.objects["Greens"], scene.objects["Lion jaw"]
    scene.frame_set(scene.frame_start)
    hung_m = greens.matrix_world.translation.copy()
    scene.frame_set(scene.frame_end)
    assert (greens.matrix_world.translation - hung_m).length < 0.02
    assert min((jaw.matrix_world @ v.co - hung_m).length for v in jaw.data.vertices) < 0.12
