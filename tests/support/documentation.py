"""Running the examples in the manual."""

import re
from pathlib import Path

_DOCS_DIRECTORY = Path(__file__).parents[2] / "docs"


def run_documented_example(file_name, heading):
    """Execute the first Python block under a level-2 heading, and return its global names."""
    section = (_DOCS_DIRECTORY / file_name).read_text(encoding="utf-8").split(f"## {heading}\n")[1]
    namespace = {"__name__": "example"}
    exec(section.split("```python\n")[1].split("```")[0], namespace)
    return namespace


def list_code_blocks(file_name):
    """Return (language, source) of each fenced block, in order."""
    text = (_DOCS_DIRECTORY / file_name).read_text(encoding="utf-8")
    return re.findall(r"^```(\w+)\n(.*?)^```", text, re.DOTALL | re.MULTILINE)
