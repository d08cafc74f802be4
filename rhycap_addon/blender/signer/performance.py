"""Keys a script onto the signer from the current frame, among what it signs already."""

import math
from dataclasses import replace
from typing import Any

import bpy
import numpy as np

from ...motion.arrays import Array, length
from ...motion.curves import Curve
from ...signing.animate import body_clip, face_curves
from ...signing.fingers import detours
from ...signing.joints import mirrored, overlaid
from ...signing.script import Script
from .. import compat
from ..actions import SIGNS, action_of, our_action, seal
from ..keys import Channel, write_keys
from ..lions import lions_in
from ..stage.untouched import is_untouched
from ..timeline import Timeline, claim_frame_range, cover, replace_markers
from .passages import Passage, passages_of, store_passages
from .physique import fitted_to
from .posing import face_channels, shown_pose, shown_shape
from .reference import our_bare_body
from .room import SAME_FRAME, make_room
from .target import add_signer, find_signer, signer_rig

_BLEND_S = 0.35  # from a new passage back into the old one that it interrupts
_SLOPE_FRAMES = 0.05
# A rotation's other values are this offset less its own. The rig chooses among Euler angles itself.
_TWIN_OFFSETS = {
    "rotation_quaternion": np.zeros(4),
    "rotation_axis_angle": np.array([2.0 * np.pi, 0.0, 0.0, 0.0]),
}


def perform(
    context: bpy.types.Context, script: Script, rest: Array, speed: float, left_handed: bool
) -> str:
    """Gives the report, which names any earlier words that made way."""
    scene = context.scene
    assert scene is not None
    script = script.performed(speed, left_handed)
    rest = mirrored(rest) if left_handed else rest
    timeline = Timeline.of(scene, scene.frame_current_final)
    last_frame = timeline.last_frame(script.length_s)
    start, end = timeline.start_frame, timeline.frames(script.length_s)

    armature = find_signer(context)
    rig = signer_rig(armature) if armature else None
    passages = passages_of(armature) if armature else []
    pose = shown_pose(rig, context) if rig and passages else {}
    first_shape = overlaid(rest, shown_shape(rig, pose)) if rig and pose else rest
    times_s, poses = script.times_s, script.poses(first_shape)
    poses, passing = fitted_to(rig, times_s, poses) if rig else (poses, [])
    if script.has_detours:
        passing += detours(times_s, poses, our_bare_body())
    room = make_room(passages, start, end, _BLEND_S * timeline.fps)
    if room.held_to > end + SAME_FRAME:
        times_s = np.append(times_s, timeline.seconds(room.held_to))
        poses = np.concatenate([poses, poses[-1:]])
    clip = body_clip(times_s, poses, passing)

    if is_untouched(scene):
        claim_frame_range(scene)
    rig = rig or signer_rig(add_signer(context, rest=rest))
    channels = rig.channels(clip) + face_channels(rig, face_curves(times_s, poses))
    resume = room.resumed.start if room.resumed else None
    kept = _write(rig.armature, channels, timeline, bool(passages), resume)

    words = [(text, timeline.frames(at), timeline.frames(to)) for text, at, to in script.words]
    markers = replace_markers(scene, room.stale_markers, [(t, round(at)) for t, at, _ in words])
    store_passages(rig.armature, [*room.passages, Passage(start, room.held_to, words, markers)])
    scene.frame_start = min(scene.frame_start, max(math.floor(start), 0))
    cover(scene, max([last_frame, *_other_ends(scene, rig.armature, room.passages)]))
    done = f'"{rig.armature.name}" signs from frame {start:.0f} to {last_frame}'
    notes = [f'Its earlier action is kept as "{kept}"'] * bool(kept) + room.notes + rig.notes
    return ". ".join([done, *(note.removesuffix(".") for note in notes)])


def _other_ends(scene: bpy.types.Scene, armature: Any, kept: list[Passage]) -> list[int]:
    """The frames that the range must still reach: other passages' ends, and a dance's."""
    others = [old for item in scene.objects if item != armature for old in passages_of(item)]
    ends = [math.ceil(old.end - SAME_FRAME) for old in (*kept, *others)]
    return [*ends, scene.frame_end] if lions_in(scene) else ends


def _write(
    armature: Any, channels: list[Channel], timeline: Timeline, carry_on: bool, resume: float | None
) -> str | None:
    """Gives the name of an action that was set aside, if any. Old keys go on from `resume`."""
    earlier = action_of(armature) if carry_on else None
    slot = compat.slot_of(armature)
    kept = our_action(armature, f"{armature.name} Signs", SIGNS)
    fresh = action_of(armature)
    if earlier is not None and fresh != earlier:
        # The user edited, claimed or shared the earlier signs. They stay, and a copy goes on.
        copy, name = earlier.copy(), fresh.name
        copy.use_fake_user = False
        for key, value in fresh.items():
            copy[key] = value
        compat.assign_action(armature, copy, slot)
        bpy.data.actions.remove(fresh)
        copy.name = name
    if carry_on:
        fcurves = compat.curve_holder(armature).fcurves
        channels = [_joined(channel, fcurves, timeline) for channel in channels]
        if resume is not None:
            channels = [_rejoined(channel, fcurves, timeline, resume) for channel in channels]
    written = write_keys(armature, channels, timeline, splice=carry_on)
    seal(armature, None if carry_on else written)
    return kept


def _joined(channel: Channel, fcurves: Any, timeline: Timeline) -> Channel:
    """Readies the old curves and the new to meet, without changing the motion before."""
    curve = channel.curve
    start = timeline.frames(float(curve.times_s[0]))
    old = np.zeros(curve.values.shape[1])
    for component, fcurve in _divided(channel, fcurves, start).items():
        old[component] = fcurve.evaluate(start)
    # One rotation has two sets of values, and keys that mix them would spin the bone.
    offset, first = _TWIN_OFFSETS.get(channel.data_path.rpartition(".")[2]), curve.values[0]
    if offset is not None and old.any() and length(offset - first - old) < length(first - old):
        return replace(channel, curve=curve.mapped(-np.eye(4), offset))
    return channel


def _rejoined(channel: Channel, fcurves: Any, timeline: Timeline, frame: float) -> Channel:
    """With a last key that takes up the old curves at a frame, at their value and speed."""
    curve = channel.curve
    value, slope = curve.values[-1].copy(), np.zeros(curve.values.shape[1])
    for component, fcurve in _divided(channel, fcurves, frame).items():
        value[component] = fcurve.evaluate(frame)
        change = fcurve.evaluate(frame + _SLOPE_FRAMES) - value[component]
        slope[component] = change * timeline.fps / _SLOPE_FRAMES
    longer = Curve(
        np.append(curve.times_s, timeline.seconds(frame)),
        np.vstack([curve.values, value]),
        np.vstack([curve.slopes, slope]),
        np.append(curve.is_pose, True),
    )
    return replace(channel, curve=longer)


def _divided(channel: Channel, fcurves: Any, frame: float) -> dict[int, Any]:
    """A channel's old F-curves by component, with a key at a frame if they run across it."""
    found = {}
    for component in range(channel.curve.values.shape[1]):
        if fcurve := fcurves.find(channel.data_path, index=channel.first_index + component):
            found[component] = fcurve
            earliest, latest = fcurve.range()
            if earliest < frame < latest:
                # Blender divides the span, and keeps its shape.
                fcurve.keyframe_points.insert(frame, fcurve.evaluate(frame))
    return found
