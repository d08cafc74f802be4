"""Turns a play script into steps: where the lion stands after each, on which foot, and when."""

import cmath
import math
from dataclasses import replace
from typing import NamedTuple

from ..errors import RhyCAPError
from ..motion.clock import sixteenth_s
from . import strides
from .approach import Approach, approach
from .following import FORWARD, Placement, follow
from .limits import check_size
from .navigation import STARTS_AGAINST, Reach, pursue, reach_of
from .pair import STANDARD_LEG_M, Pair
from .reaching import LYING, Posture, own_height_m, reach_for
from .script import STYLE_KEYS, WIDEST_TURN, Action, Script
from .setting import GREENS, ON_FLOOR_M, Setting, Spot
from .stances import OTHER
from .steps import Plan, Pluck, Step, Style, check_step_count, own_clock, too_short

# In leg lengths.
_SLACK_IN_PLACE, _SLACK_TRAVELLING, _SLACK_ARRIVING = 0.36, 0.22, 0.08
_OWN_GREENS_AHEAD_M = 1.35
_SHORT_OF_SOLID_M = 0.1  # from the most that the lion reaches ahead
_FAR_M = 100.0  # To face a point so far off is to face a direction.
_PIVOT = 0.45  # A turn on the spot goes round this point, from head to tail.
_DIRECTIONS = {"in_place": 0j, "forward": 1 + 0j, "back": -1 + 0j, "left": 1j, "right": -1j}


class _Part(NamedTuple):
    """A step that has no time yet."""

    kind: str
    stance: str
    placement: Placement
    posture: Posture | None = None
    slack: float = _SLACK_IN_PLACE
    backward: bool = False
    bites: bool = False


def direct(script: Script, pair: Pair, setting: Setting) -> Plan:
    """`script` has its phrases expanded. The lion starts astride the origin, facing -Y."""
    check_size(script, pair, setting)
    half = 0.5 * pair.spacing_m * FORWARD
    start = Placement(half, FORWARD, -half)
    director = _Director(pair, setting, start, Style(*(getattr(script, k) for k in STYLE_KEYS)))
    for action in script.actions:
        director.perform(action)
    steps = director.steps
    plan = Plan(start, steps, setting.clock or own_clock(steps), director.paths, director.plucks)
    plan.check_durations()
    if setting.floor is not None:
        reaches = [
            director.close_in.get(index) or reach_of(s.gesture, s.style.exaggeration, s.kind)
            for index, s in enumerate(steps)
        ]
        placements = [start, *(step.placement for step in steps)]
        touch = setting.floor.first_contact(placements, [setting.floor.reach, *reaches])
        if touch == 0:
            raise RhyCAPError(STARTS_AGAINST)
        if touch is not None:
            raise steps[touch - 1].action.error("runs into an obstacle; go_to finds a way round")
    return plan


class _Director:
    def __init__(self, pair: Pair, setting: Setting, start: Placement, style: Style) -> None:
        self.pair, self.setting, self.style = pair, setting, style
        self.now = _Part("stay", "horse", start)
        self.lead = "R"  # the foot that moved last
        self.sixteenth = 0
        self.steps: list[Step] = []
        self.paths: list[list[complex]] = []
        self.plucks: list[Pluck] = []
        self.close_in: dict[int, Reach | None] = {}  # by step: the room taken on the way to greens

    def perform(self, action: Action) -> None:
        changes = {k: getattr(action, k) for k in STYLE_KEYS if getattr(action, k) is not None}
        self.style = replace(self.style, **changes) if changes else self.style
        spots = self.setting.spots
        face = None if action.face is None else spots[action.face].point
        for _ in range(action.repeat):
            first = len(self.steps)
            goals = [spots[goal] for goal in action.go_to]
            walking = replace(action, move="none") if goals or face is not None else action
            if goals and action.lead:
                self.lead = OTHER[action.lead[0].upper()]
            for goal in goals[:-1]:
                self._walk(walking, goal, None, closes=False)
            if goals or face is not None:
                last = goals[-1] if goals else Spot(self.now.placement.head)
                self._walk(walking, last, face, closes=action.move == "none")
            if action.move == "pluck":
                self._pluck(action)
            elif action.move != "none" or len(self.steps) == first:
                self._add(action, self._parts(action))

    def _parts(self, action: Action) -> list[_Part]:
        here = self.now.placement
        if action.move == "stack":
            return [*self._ready(stacked=True), self._stacked(None)]
        if action.move == "sleep":
            return [*self._ready(lying=True), _Part("stay", "horse", here, LYING)]
        if action.move == "jump":
            leap_m = strides.leap_m(self.pair, self.style.exaggeration, action)
            landed = _moved(here, action.step, leap_m, action.turn)
            return [*self._ready(), _Part("jump", "horse", landed, slack=0.0)]

        parts = self._get_up()
        travels = action.step != "in_place" or action.turn
        before = parts[-1].stance if parts else self.now.stance
        if not travels and action.stance == before and (action.lead is None or parts):
            return parts or [_Part("stay", action.stance, here)]
        count = max(1, math.ceil(abs(action.turn) / WIDEST_TURN - 1e-9))
        for _ in range(count):
            stride_m = strides.step_m(self.pair, self.style.exaggeration, before, action)
            here = _moved(here, action.step, stride_m, action.turn / count)
            slack = _SLACK_TRAVELLING if travels else _SLACK_IN_PLACE
            parts.append(_Part("step", action.stance, here, None, slack, action.step == "back"))
            before = action.stance
        return parts

    def _get_up(self) -> list[_Part]:
        """Back to standing on the floor, from the stack or from lying down."""
        if self.now.kind in ("mount", "ride"):
            return [_Part("dismount", "horse", self.now.placement)]
        return [_Part("stay", "horse", self.now.placement)] if self.now.posture is LYING else []

    def _ready(self, stacked: bool = False, lying: bool = False) -> list[_Part]:
        """Into the horse stance from which the moves are made, unless already in that move."""
        if stacked and self.now.kind in ("mount", "ride"):
            return []
        if lying and self.now.posture is LYING:
            return []
        if self.now.stance != "horse":
            return [_Part("step", "horse", self.now.placement)]
        return self._get_up()

    def _stacked(self, posture: Posture | None) -> _Part:
        kind = "ride" if self.now.kind in ("mount", "ride") else "mount"
        return _Part(kind, "horse", self.now.placement, posture)

    def _walk(self, action: Action, goal: Spot, face: complex | None, closes: bool) -> None:
        """The action repeats until the lion arrives."""
        floor = self.setting.floor
        assert floor is not None
        floor = floor.for_reach(reach_of(action.gesture, self.style.exaggeration))
        stride_m = strides.pursuit_m(self.pair, self.style.exaggeration, action.stance)
        start = self.now.placement
        point, short_m = goal.nearest_to(start.head), 0.0
        if goal.edges is not None:
            short_m = (floor.reach.ahead_m + _SHORT_OF_SOLID_M) * floor.scale
        try:
            route = pursue(floor, start, point, stride_m, face=face, goal_radius_m=short_m)
        except RhyCAPError as error:
            raise action.error(str(error)[0].lower() + str(error)[1:]) from None
        self.paths.append(route.path)
        if getting_up := self._get_up():
            self._add(action, getting_up, closes=False)
        for placement in route.placements:
            arrives = placement is route.placements[-1]
            slack = _SLACK_ARRIVING if arrives else _SLACK_TRAVELLING
            moved_m = (placement.head - self.now.placement.head) / placement.facing
            backward = moved_m.real < -0.1 * STANDARD_LEG_M
            part = _Part("step", action.stance, placement, None, slack, backward)
            self._add(action, [part], closes=arrives and closes)

    def _pluck(self, action: Action) -> None:
        wanted = action.greens or GREENS
        name = wanted if wanted in self.setting.spots else None
        if name is not None:
            greens = self.setting.spots[name]
            if any(pluck.name == name for pluck in self.plucks):
                raise action.error(f'"{name}" has been plucked already')
        else:
            here = self.now.placement
            point = here.head + _OWN_GREENS_AHEAD_M * self.pair.scale * here.facing
            greens = Spot(point, own_height_m(self.pair, action.height or ON_FLOOR_M))
        try:
            reach = reach_for(self.pair, greens.height_m)
        except RhyCAPError as error:
            raise action.error(str(error)) from None
        walking = replace(action, gesture="hold")
        (roomy, *way_in), close = self._approach(action, greens, reach.ahead_m, reach.stacked)
        self._square_up(walking, roomy)
        first = len(self.steps)
        self._shuffle(walking, way_in)
        if reach.stacked:
            self._add(walking, [self._stacked(None)], closes=False)
        kind = "ride" if reach.stacked else "stay"
        bite = _Part(kind, "horse", self.now.placement, reach.posture, bites=True)
        self._add(replace(action, gesture="thrust"), [bite])
        at_m = (greens.point.real, greens.point.imag, greens.height_m)
        self.plucks.append(Pluck(len(self.steps) - 1, name, at_m))
        self._shuffle(walking, [roomy, *way_in][-2::-1], backward=True)
        self.close_in |= dict.fromkeys(range(first, len(self.steps)), close)

    def _approach(self, action: Action, greens: Spot, ahead_m: float, stacked: bool) -> Approach:
        way = greens.point - self.now.placement.head
        facing = way / abs(way) if abs(way) > abs(ahead_m) else self.now.placement.facing
        head = greens.point - ahead_m * facing
        direct = Placement(head, facing, head - self.pair.spacing_m * facing)
        bite = reach_of("thrust", self.style.exaggeration, "ride" if stacked else "stay")
        assert self.setting.floor is not None
        found = approach(self.setting.floor, direct, greens.point, greens.height_m, bite, stacked)
        if found is None:
            raise action.error(
                "obstacles keep the lion from the greens on every side; "
                "put them nearer an edge, or further from a wall"
            )
        return found

    def _square_up(self, action: Action, wanted: Placement) -> None:
        """Walks to stand exactly so."""
        self._walk(action, Spot(wanted.head), wanted.head + _FAR_M * wanted.facing, closes=False)
        if abs(wanted.head - self.now.placement.head) > 0.35 * self.pair.stride_leg_m:
            raise action.error("there is no room for the lion in front of the greens")
        self._add(action, [*self._get_up(), _Part("step", "horse", wanted, slack=0.0)], False)

    def _shuffle(self, action: Action, way: list[Placement], backward: bool = False) -> None:
        for placement in way:
            if getting_up := self._get_up():
                self._add(action, getting_up, closes=False)
            self._add(action, [_Part("step", "horse", placement, None, 0.0, backward)], False)

    def _add(self, action: Action, parts: list[_Part], closes: bool = True) -> None:
        """Shares the action's sixteenths among its parts. The hold follows one that `closes`."""
        check_step_count(action, len(self.steps) + len(parts))
        if action.sixteenths < len(parts):
            raise too_short(action, len(parts), sixteenth_s(self.style.tempo))
        if action.blink and not closes:
            action = replace(action, blink=0)  # They come once, as the action ends.
        start = self.sixteenth
        for index, part in enumerate(parts):
            is_last = index == len(parts) - 1
            if part.kind == "step":
                # Of several steps, the last is on the named foot.
                named = action.lead[0].upper() if action.lead and not action.go_to else None
                even = (len(parts) - 1 - index) % 2 == 0
                self.lead = OTHER[self.lead] if named is None else named if even else OTHER[named]
            landing = start + action.sixteenths * (index + 1) // len(parts)
            end = landing + (action.hold if is_last and closes else 0)
            self.steps.append(
                Step(
                    action,
                    self.style,
                    part.kind,
                    part.stance,
                    action.gesture if is_last else "hold",
                    self.lead,
                    part.placement,
                    part.posture,
                    part.slack,
                    part.backward,
                    self.sixteenth,
                    landing,
                    end,
                    len(parts),
                    index == 0,
                    is_last,
                    part.bites,
                )
            )
            self.sixteenth, self.now = end, part


def _moved(here: Placement, step: str, stride_m: float, turn_degrees: float) -> Placement:
    turn = cmath.rect(1.0, math.radians(turn_degrees))
    facing = here.facing * turn
    if step == "forward":
        return follow(here, here.head + stride_m * facing, facing)
    pivot = here.head + _PIVOT * (here.tail - here.head)
    shift = pivot + stride_m * _DIRECTIONS[step] * facing
    return Placement(shift + (here.head - pivot) * turn, facing, shift + (here.tail - pivot) * turn)
