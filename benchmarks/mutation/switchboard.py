"""Importing the prover with a switch at every side condition, so that one process serves for all the mutants."""

import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

from .sites import SWITCHBOARD, Site, instrument

ROOT = Path(__file__).resolve().parents[2]
PROVER = ROOT / "checks" / "prove"


class Switchboard:
    """Skips the condition that is `removed`, and records which of the others are reached and which fail."""

    def __init__(self) -> None:
        self.removed = ""
        self.reached: set[str] = set()
        self.failed: set[str] = set()

    def _ask(self, key: str, ask: Callable[..., Any], *arguments: Any) -> Any:
        """An exception counts as a failure of the condition, for the mutant would have gone on."""
        self.reached.add(key)
        try:
            return ask(*arguments)
        except Exception:
            self.failed.add(key)
            raise

    def require(self, require: Callable[..., None], *groups: tuple[Any, ...]) -> None:
        """Each group is the key of an argument of `require`, then the propositions that the argument stands for."""
        for key, *propositions in groups:
            if key != self.removed:
                self._ask(key, require, *propositions)

    def question(self, key: str, ask: Callable[..., bool]) -> Callable[..., bool]:
        def switched(*arguments: Any) -> bool:
            answer: bool = key == self.removed or self._ask(key, ask, *arguments)
            if not answer:
                self.failed.add(key)
            return answer

        return switched

    def guard(self, key: str, value: object, stops_on: bool) -> bool:
        if key == self.removed:
            return not stops_on
        self.reached.add(key)
        if bool(value) == stops_on:
            self.failed.add(key)
        return bool(value)


class InstrumentedProver:
    """An import hook for the modules of the prover. It leaves the files and their bytecode as they are."""

    def __init__(self, switchboard: Switchboard) -> None:
        self.switchboard = switchboard
        self.sites: list[Site] = []
        self._code = {}
        for path in sorted(PROVER.rglob("*.py")):
            module, sites = instrument(path.read_text(encoding="utf-8"), path.relative_to(ROOT).as_posix())
            self._code[path] = compile(module, path, "exec")
            self.sites += sites

    def install(self) -> None:
        sys.meta_path.insert(0, self)

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        if not f"{name}.".startswith("stepcheck.checks.prove."):
            return None
        spec = PathFinder.find_spec(name, path)
        if spec is None or spec.origin is None:
            return None
        code = self._code.get(Path(spec.origin).resolve())
        if code is None:
            raise ImportError(f"{name} is installed from {spec.origin}, not from {PROVER}. Run `uv sync`.")
        switchboard = self.switchboard

        class Loader(SourceFileLoader):
            def exec_module(self, module: ModuleType) -> None:
                setattr(module, SWITCHBOARD, switchboard)
                exec(code, vars(module))

        spec.loader = Loader(name, spec.origin)
        return spec
