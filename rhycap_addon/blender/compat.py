"""The differences between Blender 4.2 and 5.3."""

import os
import sys
from typing import Any

import bpy
import numpy as np

# Since 4.5, Blender warns of a path that starts with // unless its property has this option.
RELATIVE: set[Any] = {"PATH_SUPPORTS_BLEND_RELATIVE"} if bpy.app.version >= (4, 5) else set()


def exit_before_crash(code: int) -> None:
    """For the end of a process. The 4.2 wheel crashes as it unloads after using glTF or Rigify."""
    if bpy.app.version < (4, 3):
        sys.stdout.flush()
        os._exit(code)


def slot_of(owner: Any) -> int:
    """The handle of the slot that `owner` plays, which outlasts a renaming. 0 is none."""
    animation = owner.animation_data
    return animation.action_slot_handle if animation and bpy.app.version >= (4, 4) else 0


def assign_action(owner: Any, action: Any, slot: int = 0) -> None:
    """From 4.4 an action plays only through a slot: this one, or else Blender's choice."""
    animation = owner.animation_data_create()
    animation.action = action
    if bpy.app.version >= (4, 4):
        slots = action.slots
        chosen = next((own for own in slots if own.handle == slot), animation.action_slot)
        animation.action_slot = chosen or (
            slots[0] if slots else slots.new(owner.id_type, owner.name)
        )


def curve_holder(owner: Any) -> Any:
    """What has the `fcurves` and `groups` of the action that `owner` plays."""
    animation = owner.animation_data
    action = animation.action
    if bpy.app.version < (4, 4):
        return action
    layer = action.layers[0] if action.layers else action.layers.new("Layer")
    strip = layer.strips[0] if layer.strips else layer.strips.new(type="KEYFRAME")
    return strip.channelbag(animation.action_slot, ensure=True)


def deselect_keys(action: Any, fcurves: list[Any]) -> None:
    """Those of these F-curves at least. From 4.4 the whole action's are far quicker."""
    if bpy.app.version >= (4, 4) and fcurves:
        action.deselect_keys()
        return
    for keys in (fcurve.keyframe_points for fcurve in fcurves):
        for name in ("select_control_point", "select_left_handle", "select_right_handle"):
            keys.foreach_set(name, np.zeros(len(keys), dtype=bool))


def strips_of(holder: Any) -> Any:
    """The strips of a sequence editor or a meta strip, which were `sequences` before 4.4."""
    return holder.strips if bpy.app.version >= (4, 4) else holder.sequences


def all_strips(scene: bpy.types.Scene) -> list[Any]:
    """A scene's strips, with those inside meta strips."""
    editor: Any = scene.sequence_editor
    if editor is None:
        return []
    return list(editor.strips_all if bpy.app.version >= (4, 4) else editor.sequences_all)


def place_strip(strip: Any, start_frame: int) -> None:
    """Starts a strip's content on a frame, and has Blender measure its length again."""
    if bpy.app.version >= (5, 1):
        strip.content_start, strip.content_trim_start = start_frame, 0
    else:
        strip.frame_start, strip.animation_offset_start = start_frame, 0


def eevee() -> str:
    return "BLENDER_EEVEE" if bpy.app.version >= (5, 0) else "BLENDER_EEVEE_NEXT"


def set_file_format(image_settings: Any, file_format: str) -> None:
    """From 5.0 the kind of media is chosen first."""
    if bpy.app.version >= (5, 0):
        image_settings.media_type = "VIDEO" if file_format == "FFMPEG" else "IMAGE"
    image_settings.file_format = file_format


def is_selected(pose_bone: Any) -> bool:
    """Selection moved from the bone to the pose bone in 5.0."""
    return bool(pose_bone.select if bpy.app.version >= (5, 0) else pose_bone.bone.select)


def strip_content(strip: Any) -> tuple[float, float]:
    """The frame on which a strip's content starts, trimmed or not, and the one where it ends."""
    if bpy.app.version >= (5, 1):
        return strip.content_start - strip.content_trim_start, strip.right_handle
    return strip.frame_start - strip.animation_offset_start, strip.frame_final_end
