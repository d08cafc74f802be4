"""Stores the built-in signer's measurements. Run it after changing that figure."""

import json

from rhycap_addon.blender.signer.reference import STORED, measurements

if __name__ == "__main__":
    lines = [
        f"{json.dumps(name)}: {json.dumps(values.astype(float).round(5).tolist())}"
        for name, values in measurements().items()
    ]
    STORED.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
