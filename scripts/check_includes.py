"""Checks that each folder of src includes only the folders before it, and that only the kernels include Highway."""

import re
import sys
from pathlib import Path

SOURCE = Path(__file__).parent.parent / "src"


def faults() -> list[str]:
    lists = re.findall(r"add_folders\(\w+ ([\w\s]+)\)", (SOURCE / "CMakeLists.txt").read_text())
    order = ["hrrp", *lists[0].split(), "api", *lists[1].split()]
    found = []
    for path in sorted(SOURCE.glob("*/*")):
        allowed = order[: order.index(path.parent.name) + 1]
        for mark, folder in re.findall(r'#include (["<])(\w+)/', path.read_text()):
            if (mark == '"' and folder not in allowed) or (folder == "hwy" and path.parent.name != "kernels"):
                found.append(f"{path.relative_to(SOURCE.parent)} may not include {folder}/")
    return found


if __name__ == "__main__":
    sys.exit("\n".join(faults()) or None)
