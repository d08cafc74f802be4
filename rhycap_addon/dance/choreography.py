"""Runs every step's posers, which gives the tracks of both dancers' feet, pelvises and hands."""

import cmath
from dataclasses import replace

from .crowding import uncrowded, uncrowded_strides
from .dancers import Dancer, Target
from .footwork import Feet, Stride, single_step, strides
from .graphs import gesture_action_graph
from .hand_posers import Hands
from .leaps import leap
from .legs import perched, squatting_thigh_m
from .pair import Pair
from .posers import Carriage
from .reaching import STACK_FEET_AHEAD, STACK_TAIL_HEIGHT, riding_m
from .stances import OTHER, direction, stance_ex, stances
from .steps import Plan, Step
from .styling import Phases

_TAIL_SLACK = 0.2  # in leg lengths
_TAIL_GIVE = 0.8
_TAIL_WEIGHT = (0.12, 0.6)  # on his front foot
_TAIL_SWAY = 0.5  # of the head dancer's weight to one side
_TAIL_EXAGGERATION = 0.6  # Bent over, he cannot lift his knees as high.
_STACK_EX = 0.25  # A higher leap would take his waist out of the tail dancer's hands.
_RIDING_HEIGHT = 0.76  # of the head dancer in the stack, in leg lengths


class Choreography:
    def __init__(self, plan: Plan, pair: Pair) -> None:
        self.pair = pair
        ex = stance_ex(plan.steps[0].style.exaggeration)
        self.head = Dancer(pair, False, plan.start.head, ex)
        self.tail = Dancer(pair, True, plan.start.tail, ex)
        self.hands = Hands()
        self._placement, self._yaw, self._gesture = plan.start, 0.0, "hold"
        self._left_on_floor = self.head.body.footprints
        moves = {
            "step": self._step,
            "stay": self._stay,
            "jump": self._jump,
            "mount": self._mount,
            "ride": self._ride,
            "dismount": self._dismount,
        }
        for step, phases in zip(plan.steps, plan.phases, strict=True):
            self._yaw += cmath.phase(step.placement.facing / self._placement.facing)
            self._placement = step.placement
            moves[step.kind](step, phases, stance_ex(step.style.exaggeration))
            self._gesticulate(step, phases)

    @property
    def _tail_yaw(self) -> float:
        return self._yaw + cmath.phase(self._placement.tail_facing / self._placement.facing)

    def _gesticulate(self, step: Step, phases: Phases) -> None:
        if step.posture is None:
            nodes = gesture_action_graph().posers(self._gesture, step.gesture)
            self.hands.run(nodes, phases, step.style.exaggeration)
        else:
            _, _, elevation, nod, radius = step.posture
            self.hands.present(phases, elevation, nod, radius, lunges=step.bites)
        self._gesture = step.gesture

    def _step(self, step: Step, phases: Phases, ex: float) -> None:
        stance, lead = stances()[step.stance], step.lead
        front = OTHER[lead] if step.backward and stance.give else lead
        target = Target(step.stance, stance, step.placement.head, self._yaw, front, ex)
        change = self.head.change(target)
        travels = step.action.step != "in_place" or bool(step.action.go_to)

        if single := single_step(change, lead, step.slack, stance.give * travels):
            answer = self._answer(target, single)
            reply = self.tail.change(answer)
            if follows := single_step(reply, lead, min(step.slack, _TAIL_SLACK), _TAIL_GIVE):
                clear = uncrowded(self.pair, single, follows, front, answer.yaw)
                changes = [change._replace(wanted=single), reply._replace(wanted=clear)]
                moves = [Stride(lead, (single[lead], clear[lead]))]
                # One step cannot take his standing foot out of the way.
                follows = clear if clear[OTHER[lead]] == follows[OTHER[lead]] else None
        if not single or not follows:
            answer = self._answer(target, change.wanted)
            reply = self.tail.change(answer)
            clear = uncrowded(self.pair, change.wanted, reply.wanted, front, answer.yaw)
            changes = [change, reply._replace(wanted=clear)]
            moves = strides(changes, lead, stance.on_both_feet)
            moves, changes = uncrowded_strides(self.pair, moves, *changes)

        for index, (dancer, own, share) in enumerate(
            ((self.head, target, 1.0), (self.tail, answer, _TAIL_EXAGGERATION))
        ):
            own_moves = [(move.side, move.to[index]) for move in moves]
            dancer.step(own, changes[index], own_moves, phases, share * step.style.exaggeration)

    def _answer(self, target: Target, feet: Feet) -> Target:
        """The tail dancer's stance, at his distance from where the head dancer's weight will be."""
        place, name = self._placement, target.stance.tail
        stance, leg_m = stances()[name], self.head.body.leg_m
        pelvis = target.stance.pelvis(feet, target.front, leg_m)
        drift = (pelvis - place.head) / place.tail_facing
        if stance.long[1]:
            gap = feet[target.front].arch(leg_m) - feet[OTHER[target.front]].arch(leg_m)
            # One who is much the smaller must stay tall to reach the waist.
            longest_m = stance.long[1] * self.tail.body.leg_m - 0.3 * self.pair.outsize_m
            long = min((gap / place.facing).real, longest_m) / self.tail.body.leg_m
            weight = max(_TAIL_WEIGHT[0], min(_TAIL_WEIGHT[1], target.stance.weight))
            stance = replace(stance, long=(long, long), weight=weight, shrinks=False)
            drift -= (weight - 0.5) * long * self.tail.body.leg_m
        centre = place.tail + complex(drift.real, _TAIL_SWAY * drift.imag) * place.tail_facing
        return target._replace(name=name, stance=stance, centre=centre, yaw=self._tail_yaw)

    def _standing(self, dancer: Dancer, step: Step, ex: float) -> Carriage:
        body = dancer.body
        carriage = dancer.carriage(body.footprints, body.carriage.yaw, ex)
        if step.posture is None:
            return carriage
        height_m = dancer.height_m(step.posture.height)
        if dancer is self.head:
            return replace(carriage, height_m=height_m, lean=step.posture.lean)
        lower_m = min(carriage.height_m, height_m + (0.2 if step.bites else 0.0) * body.leg_m)
        return replace(carriage, height_m=lower_m)

    def _stay(self, step: Step, phases: Phases, ex: float) -> None:
        # Asleep, the rise and fall is only a breath.
        exaggeration = step.style.exaggeration * (0.6 if step.posture is None else 0.15)
        for dancer in (self.head, self.tail):
            dancer.stay(self._standing(dancer, step, ex), phases, exaggeration)

    def _jump(self, step: Step, phases: Phases, ex: float) -> None:
        for dancer, centre, yaw in (
            (self.head, step.placement.head, self._yaw),
            (self.tail, step.placement.tail, self._tail_yaw),
        ):
            feet = dancer.footprints(dancer.stance, centre, yaw, dancer.front, ex)
            leap(dancer.body, feet, dancer.carriage(feet, yaw, ex), phases, ex)

    def _mount(self, step: Step, phases: Phases, ex: float) -> None:
        head, tail = self.head, self.tail
        squat = replace(tail.body.carriage, height_m=tail.height_m(STACK_TAIL_HEIGHT))
        # He is down and steady before the weight arrives.
        tail.body.height_m.move(phases.start_s, phases.at(0.6), squat.height_m)
        tail.body.carriage = squat

        middle = squat.pelvis + STACK_FEET_AHEAD * tail.body.leg_m * direction(squat.yaw)
        self._left_on_floor = head.body.footprints
        feet = {}
        for side, on_floor in self._left_on_floor.items():
            thigh_m = squatting_thigh_m(tail.skeleton, side, squat, tail.body.feet[side].at)
            feet[side] = perched(self.pair, side, on_floor, *thigh_m)
        above = replace(head.body.carriage, pelvis=middle, height_m=self._riding_m(_RIDING_HEIGHT))
        leap(head.body, feet, above, phases, _STACK_EX)

    def _riding_m(self, height: float) -> float:
        return float(riding_m(self.pair, height))

    def _ride(self, step: Step, phases: Phases, ex: float) -> None:
        carriage = self.head.body.carriage
        if step.posture is not None:
            height_m = self._riding_m(step.posture.height)
            carriage = replace(carriage, height_m=height_m, lean=step.posture.lean)
        self.head.stay(carriage, phases, 0.3 * step.style.exaggeration)

    def _dismount(self, step: Step, phases: Phases, ex: float) -> None:
        head, tail, feet = self.head, self.tail, self._left_on_floor
        leap(head.body, feet, head.carriage(feet, self._yaw, ex), phases, _STACK_EX)
        tail.body.carriage = self._standing(tail, step, ex)
        start_s = 0.5 * (phases.strike_s + phases.landing_s)
        tail.body.height_m.move(start_s, phases.landing_s, tail.body.carriage.height_m)
