"""Fits the user's own lion head, or whole costume, to our armature in place of ours.

The model stands upright and faces -Y, at any size. Its parts are told by the names of their
objects, vertex groups or bones, or of those that they hang from.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ...errors import RhyCAPError
from ...motion.arrays import Array, X, Y
from ..importing import import_objects
from ..marks import MARK
from ..meshes import bind
from .cloth import Cloth
from .head import Part
from .hinges import hinge_m
from .objects import carry

_WORDS = {  # The first that a name has wins, so "head_jaw" is a jaw.
    "lid": ("lid", "eyelid", "眼皮", "眼睑", "眼瞼"),
    "jaw": ("jaw", "chin", "beard", "下巴", "下颌", "下顎"),
    "ear": ("ear", "耳", "耳朵"),
    "head": ("head", "face", "头", "頭", "狮头", "獅頭"),
    "legs": ("leg", "trouser", "pant", "paw", "foot", "feet", "shoe", "裤", "褲"),
    "body": ("body", "cloth", "cape", "tail", "spine", "身", "狮身", "獅身", "狮被", "獅被"),
}
_PAIRED = ("lid", "ear")
_HINGED = ("jaw", *_PAIRED)
_HEAD_WIDTH = 0.92  # of ours over its fur
_RIM = 0.06  # how far up the model's head the grips are
_MOST_VERTICES = 2_000_000


class OwnCostume:
    def __init__(
        self, path: Path, collection: bpy.types.Collection, ours: Mapping[str, Part], cloth: Cloth
    ) -> None:
        """Imports and measures it. Call this within `undone_on_error()`."""
        self._cloth = cloth
        self._objects = import_objects(path, collection)
        assert bpy.context.view_layer is not None
        bpy.context.view_layer.update()
        meshes: list[Any] = [item for item in self._objects if item.type == "MESH"]
        if sum(len(item.data.vertices) for item in meshes) > _MOST_VERTICES:
            raise RhyCAPError(f"{path}: has more than {_MOST_VERTICES:,} vertices")
        self._pivots_m: dict[str, list[Vector]] = defaultdict(list)
        self._shares = {item: self._read_shares(item) for item in meshes if item.data.vertices}
        self._points_m = {item: _world_points_m(item) for item in self._shares}
        self._world = {item: item.matrix_world.copy() for item in self._shares}
        # What has no name of its own goes with the body, or with the head if that is all.
        self.is_whole = bool(len(self._points_of("body")) and len(self._points_of("head")))
        for shares in self._shares.values():
            for kind in [""] if self.is_whole else ["", "body"]:
                target = "body" if self.is_whole else "head"
                if kind in shares:
                    shares[target] = shares.get(target, 0.0) + shares.pop(kind)

        head_m = self._points_of("head")
        if not len(head_m) or np.ptp(head_m[:, 0]) <= 0.0:
            raise RhyCAPError(f"{path}: holds no mesh for the lion's head")
        self._to_head = _head_fit(head_m, ours["head"])
        self._middle_m = 0.5 * (head_m[:, 0].min() + head_m[:, 0].max())
        self.parts = {}
        for kind in _HINGED:
            if not len(part_m := self._points_of(kind)):
                continue
            if kind in _PAIRED:
                on_left = part_m[:, 0] >= self._middle_m
                part_m = part_m[on_left == on_left[0]]
            at_m = hinge_m(kind, part_m, head_m, map(np.array, self._pivots_m[kind]))
            for bone in [f"{kind}.L", f"{kind}.R"] if kind in _PAIRED else [kind]:
                pivot_m = np.array(self._to_head @ Vector(at_m.tolist()))
                pivot_m[0] = ours[bone].pivot_m[0]
                self.parts[bone] = ours[bone]._replace(
                    pivot_m=pivot_m, axis=X if kind == "lid" else Y
                )

    def put_on(self, lion: bpy.types.Object) -> list[bpy.types.Object]:
        """Our armature takes over its meshes, which this gives. The rest of the import goes."""
        worn = []
        for item, shares in self._shares.items():
            kinds = {kind for kind, share in shares.items() if np.any(share)}
            if kinds != {"legs"}:
                self._wear(item, kinds, lion)
                worn.append(item)
        unworn = set(self._objects) - set(worn)
        bpy.data.batch_remove(unworn | {item.data for item in unworn if item.type == "ARMATURE"})
        return worn

    def _wear(self, item: Any, kinds: set[str], lion: Any) -> None:
        shares, place = self._shares[item], self._to_head @ self._world[item]
        on_left = self._points_m[item][:, 0] >= self._middle_m
        points_m = (
            self._points_m[item] @ np.array(self._to_head)[:3, :3].T + self._to_head.translation
        )
        weights: dict[str, Array] = defaultdict(lambda: np.zeros(len(on_left)))
        for kind in kinds:
            if kind in ("body", "legs"):
                split = self._cloth.weights(points_m)
            else:
                split = (
                    {f"{kind}.L": on_left, f"{kind}.R": ~on_left}
                    if kind in _PAIRED
                    else {kind: np.ones(1)}
                )
            for bone, own in split.items():
                weights[bone] += shares[kind] * own
        for modifier in [each for each in item.modifiers if each.type == "ARMATURE"]:
            item.modifiers.remove(modifier)
        item.animation_data_clear()
        item.constraints.clear()
        item.parent, item.parent_type, item[MARK] = None, "OBJECT", True
        item.matrix_parent_inverse, item.matrix_basis = Matrix(), place
        bones = [bone for bone, own in weights.items() if own.any()]
        if len(bones) == 1:
            carry(item, lion, bones[0])
        else:
            item.data = item.data.copy() if item.data.users > 1 else item.data
            for group in [group for group in item.vertex_groups if group.name in lion.pose.bones]:
                item.vertex_groups.remove(group)
            bind(item, lion, weights)

    def _points_of(self, kind: str) -> Array:
        chosen = [
            self._points_m[item][shares[kind] > 0.5]
            for item, shares in self._shares.items()
            if np.any(shares.get(kind, 0.0))
        ]
        return np.concatenate([np.empty((0, 3)), *chosen])

    def _read_shares(self, item: Any) -> dict[str, Array]:
        """How much each vertex belongs to each kind of part; "" is none."""
        count, armature = len(item.data.vertices), item.find_armature()
        shares: dict[str, Array] = defaultdict(lambda: np.zeros(count))
        kinds = {}
        for group in item.vertex_groups:
            bone = armature.data.bones.get(group.name) if armature else None
            named = _bone_line(armature, bone) if bone else [(group.name, None)]
            if kind := self._kind(named):
                kinds[group.index] = kind
        for vertex in item.data.vertices if kinds else ():
            for entry in vertex.groups:
                if entry.group in kinds:
                    shares[kinds[entry.group]][vertex.index] += entry.weight
        total = sum(shares.values(), np.zeros(count))
        for share in shares.values():
            share /= np.maximum(total, 1.0)
        shares[self._kind(_object_line(item))] += np.maximum(1.0 - total, 0.0)
        return dict(shares)

    def _kind(self, line: Iterable[tuple[str, Vector | None]]) -> str:
        """The part that the first telling name stands for. Its possible pivots are noted."""
        told = [(kind, pivot_m) for name, pivot_m in line if (kind := _kind_named(name))]
        first = told[0][0] if told else ""
        self._pivots_m[first] += [at_m for kind, at_m in told if kind == first and at_m is not None]
        return first


def _kind_named(name: str) -> str:
    words = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\x00-\x7f]+", name)
    plain = {word.lower().removesuffix("s").strip("左右") for word in words}
    return next((kind for kind, known in _WORDS.items() if not plain.isdisjoint(known)), "")


def _bone_line(armature: Any, bone: Any) -> Iterator[tuple[str, Vector]]:
    for link in (bone, *bone.parent_recursive):
        yield link.name, armature.matrix_world @ link.head_local


def _object_line(item: Any) -> Iterator[tuple[str, Vector]]:
    """The names and places of an object and of all that it hangs from."""
    while item is not None:
        if item.type != "ARMATURE":
            yield item.name, item.matrix_world.translation.copy()
        if (
            item.parent_type == "BONE"
            and item.parent
            and item.parent_bone in item.parent.data.bones
        ):
            yield from _bone_line(item.parent, item.parent.data.bones[item.parent_bone])
        item = item.parent


def _world_points_m(item: Any) -> Array:
    points_m = np.empty((len(item.data.vertices), 3), np.float32)
    item.data.vertices.foreach_get("co", points_m.ravel())
    matrix = np.array(item.matrix_world)
    world_m: Array = points_m @ matrix[:3, :3].T + matrix[:3, 3]
    return world_m


def _head_fit(head_m: Array, ours: Part) -> Matrix:
    """Makes the model's head as wide as ours, and puts it where ours is."""
    low_m, high_m, our_m = head_m.min(axis=0), head_m.max(axis=0), ours.shape.vertices_m
    scale = float(_HEAD_WIDTH * np.ptp(our_m[:, 0]) / (high_m[0] - low_m[0]))
    # A beard hangs lower than the rim, but only at the front.
    low_m[2] = head_m[head_m[:, 1] >= 0.5 * (low_m[1] + high_m[1]), 2].min()
    rim_m = low_m + (high_m - low_m) * (0.5, 0.5, _RIM)
    middle_m = 0.5 * (our_m.min(axis=0) + our_m.max(axis=0))
    target_m = np.array([*middle_m[:2], ours.pivot_m[2]])
    return Matrix.Translation((target_m - scale * rim_m).tolist()) @ Matrix.Scale(scale, 4)
