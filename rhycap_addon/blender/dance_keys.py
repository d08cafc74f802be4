"""Writes a lion's dance into the scene: keys, markers, its path and the camera's move."""

import json
from dataclasses import replace

import bpy
import numpy as np

from ..dance.bodies import Bodies, Performance
from ..dance.clips import FINGERS, Clips, key_performance
from ..dance.costume.motion import sample_times
from ..dance.director import direct
from ..dance.greens import carried, watched_m
from ..dance.pair import Pair
from ..dance.script import Action, Script
from ..dance.setting import Setting
from ..dance.steps import Plan, Step
from ..motion import rotations
from ..motion.arrays import Array
from ..motion.curves import Curve
from .actions import kept_note, our_action, seal
from .costume import costume_channels
from .greens import write_greens
from .keys import Channel, bone_channel, write_keys
from .lions import OUR_DANCER, settings_of
from .marks import MARK
from .path_display import show_paths
from .pole import show_poles
from .rig import Rig, read_rig, set_values
from .stage.camera import follow_with_camera
from .timeline import Timeline, replace_markers

_MARKERS = "rhycap_markers"
# The lion's extremes, for the camera: round its head, and behind the tail dancer's pelvis.
_ROUND_HEAD_M = np.array([[-0.4, -0.3, 0.6], [0.4, -0.3, 0.6], [0.0, -0.4, -0.2], [0.0, 0.4, 0.7]])
_BEHIND_M = np.array([0.0, 0.45, -0.2])


def write_dance(
    scene: bpy.types.Scene,
    lion: bpy.types.Object,
    rigs: tuple[Rig, Rig],
    performance: Performance,
    clips: Clips,
) -> list[str]:
    """Gives a note for each action of the user's that was set aside."""
    timeline = Timeline.of(scene)
    times_s = sample_times(performance.plan)
    bodies = performance.bodies(times_s)
    greens_m = [carried(performance, pluck) for pluck in performance.plan.plucks]
    kept = write_greens(scene, lion, performance.plan, greens_m)
    show_poles(lion, performance.plan, performance.pair.scale)
    for owner, channels in _channels(lion, rigs, performance, clips, bodies).items():
        if name := our_action(owner, f"{owner.name} Dance"):
            kept.append(name)
        seal(owner, write_keys(owner, channels, timeline))
    _mark_actions(scene, lion, performance.plan, timeline)
    show_paths(lion, performance.plan.paths)
    outline_m = _outline_world_m(lion, performance, times_s, bodies, greens_m)
    if name := follow_with_camera(scene, times_s, outline_m, lion):
        kept.append(name)
    return [kept_note(name) for name in kept]


def stand_ready(lion: bpy.types.Object, cast: tuple[bpy.types.Object, bpy.types.Object]) -> None:
    """Poses a new lion as every dance starts, and sets no keys."""
    rigs = read_rig(cast[0], lion.matrix_world), read_rig(cast[1], lion.matrix_world)
    pair = Pair(rigs[0].skeleton, rigs[1].skeleton)
    performance = Performance(direct(Script((Action(),)), pair, Setting()), pair)
    clips, bodies = key_performance(performance), performance.bodies(sample_times(performance.plan))
    for owner, channels in _channels(lion, rigs, performance, clips, bodies).items():
        set_values(owner, channels)


def _channels(
    lion: bpy.types.Object,
    rigs: tuple[Rig, Rig],
    performance: Performance,
    clips: Clips,
    bodies: Bodies,
) -> dict[bpy.types.Object, list[Channel]]:
    costume = costume_channels(performance, bodies, settings_of(lion).follow_through, clips.effort)
    channels = {lion: _head_channels(lion, clips) + costume}
    for rig, clip, fingers in zip(rigs, (clips.head, clips.tail), FINGERS, strict=True):
        # Our own dancers' fingers are posed once; keying them would double the F-curves.
        own_fingers = {} if rig.armature.get(MARK) == OUR_DANCER else fingers
        whole = replace(clip, rotations={**clip.rotations, **own_fingers})
        channels[rig.armature] = rig.channels(whole)
    return channels


def _head_channels(lion: bpy.types.Object, clips: Clips) -> list[Channel]:
    assert isinstance(lion.data, bpy.types.Armature)
    rest = lion.data.bones["head"].matrix_local
    to_bone, turn = np.array(rest.inverted()), np.array(rest.to_quaternion())
    location = clips.lion_head_m.mapped(to_bone[:3, :3].T, to_bone[:3, 3])
    rotation = clips.lion_head_rotation.mapped(rotations.sandwich(rotations.inverse(turn), turn))
    return [
        bone_channel("head", "location", location),
        bone_channel("head", "rotation_quaternion", rotation),
    ]


def _mark_actions(
    scene: bpy.types.Scene, lion: bpy.types.Object, plan: Plan, timeline: Timeline
) -> None:
    new = [
        (_label(step), round(timeline.frames(phases.start_s)))
        for step, phases in zip(plan.steps, plan.phases, strict=True)
        if step.is_first
    ]
    old = map(tuple, json.loads(lion.get(_MARKERS, "[]")))
    lion[_MARKERS] = json.dumps(replace_markers(scene, old, new))


def _label(step: Step) -> str:
    action = step.action
    form = action.stance if action.move == "none" else action.move
    return form if action.gesture == "hold" else f"{form} {action.gesture}"


def _outline_world_m(
    lion: bpy.types.Object,
    performance: Performance,
    times_s: Array,
    bodies: Bodies,
    greens_m: list[Curve],
) -> Array:
    points_m = [bodies.lion_head.point(corner * performance.pair.scale) for corner in _ROUND_HEAD_M]
    if greens_m:
        points_m.append(watched_m(performance, greens_m, times_s, bodies.lion_head.position_m))
    points_m.append(bodies.tail.torso.pelvis.point(_BEHIND_M))
    for body in (bodies.head, bodies.tail):
        points_m += [foot.ankle.position_m for foot in body.feet.values()]
    to_world = np.array(lion.matrix_world)
    world_m: Array = np.stack(points_m, axis=1) @ to_world[:3, :3].T + to_world[:3, 3]
    return world_m
