import ast
import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
# The calls that take a code, and its position among their arguments.
CALLS = {"Problem": 1, "_problem": 1, "report": 1, "Unreadable": 0, "fault": 0, "Failure": 0, "Diagnostic": 0}


def codes(file):
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        values = []
        if isinstance(node, ast.Call):
            position = CALLS.get(getattr(node.func, "id", None) or getattr(node.func, "attr", None))
            values = [keyword.value for keyword in node.keywords if keyword.arg == "code"]
            values += [] if position is None else node.args[position : position + 1]
        elif isinstance(node, ast.Assign) and getattr(node.targets[0], "id", None) == "code":
            values = [node.value]
        elif isinstance(node, ast.Tuple) and len(node.elts) == 3 and ast.unparse(node.elts[1]).endswith(".'"):
            values = node.elts[:1]  # a code, a message and a hint
        for value in values:
            for part in (value.body, value.orelse) if isinstance(value, ast.IfExp) else [value]:
                if isinstance(part, ast.Constant) and re.fullmatch("[a-z-]+", str(part.value)):
                    yield part.value


def test_every_code_is_explained():
    files = [file for part in ("checks", "render", "src") for file in (ROOT / part).rglob("*.py")]
    used = {code for file in files if "audit" not in file.parts[-2:] for code in codes(file)}  # docs/audit.md has those
    explained = re.findall(r"^\| `([a-z-]+)` \|", (ROOT / "docs/diagnostics.md").read_text(encoding="utf-8"), re.M)
    assert used == set(explained)
