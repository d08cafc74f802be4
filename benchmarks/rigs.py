"""Dancing and signing on users' rigs, against the same on the built-in figure."""

import sys
import tempfile
from pathlib import Path

import bpy
import numpy as np

import rhycap_addon

from .bake import ROUNDS, best_of, empty_scene
from .dance import sixty_second_routine
from .signs import write_passage

sys.path.append(str(Path(__file__).parents[1] / "tests"))  # The rigs are those of the tests.
from support import rigs

VARIED = {
    "euler": lambda: rigs.vary(rigs.make("ours"), 0, modes=["XYZ"]),
    "daz, with any rolls and modes": lambda: rigs.vary(rigs.make("daz"), 1),
    "deform, with no face": lambda: rigs.rigify_deform_bones(face=False),
}


def dance_seconds(make, path):
    empty_scene()
    dancers = {"head": make().name, "tail": make().name} if make else {}
    bpy.ops.rhycap.generate_dance(filepath=str(path), **dancers)
    return best_of(bpy.ops.rhycap.generate_dance, runs=4)


def sign_seconds(make, path):
    def once():
        empty_scene()
        if make:
            bpy.context.view_layer.objects.active = make()
        else:
            bpy.ops.rhycap.add_signer()
        return best_of(lambda: bpy.ops.rhycap.import_sign(filepath=str(path)), runs=1)

    return min(once() for _ in range(3))


def main():
    rhycap_addon.register()
    kinds = [*(rigs.FILES if rigs.DATA.is_dir() else ()), "daz", "metarig", "rigify", "deform"]
    makers = {kind: lambda kind=kind: rigs.make(kind) for kind in kinds} | VARIED
    with tempfile.TemporaryDirectory() as folder:
        script, passage = Path(folder) / "routine.toml", Path(folder) / "passage.joa"
        script.write_text(sixty_second_routine())
        write_passage(passage, 60.0)
        rounds = [
            [(dance_seconds(m, script), sign_seconds(m, passage)) for m in (None, *makers.values())]
            for _ in range(ROUNDS)
        ]
    ours, *others = np.min(rounds, axis=0)
    print(f"built-in: dance {1e3 * ours[0]:.0f} ms, signs {1e3 * ours[1]:.0f} ms")
    for kind, (dance, signs) in zip(makers, others / ours, strict=True):
        print(f"{kind}: dance {dance:.2f} times as long, signs {signs:.2f}")


if __name__ == "__main__":
    main()
