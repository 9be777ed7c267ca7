"""Finding the side conditions in a module of the prover, and putting each behind a switch.

benchmarks/side_conditions.py defines the kinds of condition.
"""

import ast
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

# The name by which instrumented code knows the `Switchboard`.
SWITCHBOARD = "__switchboard__"
QUESTIONS = ("holds", "plainly")
LIMIT = re.compile(r"\b_?(MOST|MAX|LARGEST|LONGEST|DEEPEST|WIDEST|HIGHEST)(_[A-Z_]+)?\b")


@dataclass(frozen=True)
class Site:
    """A side condition. Its `key` stays the same when other lines of the file change."""

    key: str
    kind: str  # "require", "question", "guard" or "limit"
    path: str
    line: int
    function: str
    text: str

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line} {self.function}"


def is_question(node: ast.AST) -> bool:
    return isinstance(node, ast.Attribute) and node.attr in QUESTIONS


def raises_no_proof(statement: ast.stmt) -> bool:
    match statement:
        case ast.Raise(exc=ast.Call(func=ast.Name(id="NoProof")) | ast.Name(id="NoProof")):
            return True
    return False


def gives_up(statement: ast.stmt) -> bool:
    match statement:
        case ast.Return(value=ast.Constant(value=None | False)):
            return True
    return raises_no_proof(statement)


def operands(test: ast.expr, stops_on: bool) -> Iterator[tuple[ast.expr, bool]]:
    """The separate reasons for which a guard stops a rule, each with the truth value that stops it.

    In `a or not b` they are `a` and `b`. But `a and b` is one reason, since to remove either is to remove both.
    """
    match test:
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            yield from operands(operand, not stops_on)
        case ast.BoolOp(op=op, values=values) if isinstance(op, ast.Or) == stops_on:
            for value in values:
                yield from operands(value, stops_on)
        case ast.BoolOp(values=values):
            parts = [list(operands(value, stops_on)) for value in values]
            alternatives = [reason for part in parts if len(part) > 1 for reason in part]
            yield from alternatives or [(test, stops_on)]
        case _:
            yield test, stops_on


def questions(test: ast.AST, answer: bool) -> Iterator[tuple[ast.AST, bool]]:
    """Each `holds` and `plainly` in a test, with the answer that tends to give the test this answer."""
    if is_question(test):
        yield test, answer
    is_negation = isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not)
    for child in ast.iter_child_nodes(test):
        yield from questions(child, answer != is_negation)


def switch(name: str, *arguments: ast.expr) -> ast.Call:
    """A call of a method of the switchboard."""
    return ast.Call(ast.Attribute(ast.Name(SWITCHBOARD, ast.Load()), name, ast.Load()), list(arguments), [])


class Instrumenter(ast.NodeTransformer):
    """Rewrites a module so that its side conditions go through the switchboard, and lists them in `sites`."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.sites: list[Site] = []
        self._functions: list[str] = []
        self._uses: Counter[str] = Counter()
        self._guards: dict[ast.AST, bool] = {}  # the operands of guards, each with the value that stops the rule
        self._vetoes: set[ast.AST] = set()  # the questions whose truth stops a rule
        self._calls: dict[ast.AST, ast.Call] = {}  # the innermost call that a function or an argument belongs to

    def _add(self, kind: str, node: ast.expr) -> ast.Constant:
        """List a site, and return its key as code."""
        function, text = ".".join(self._functions), ast.unparse(node)
        name = f"{self.path}|{function}|{text}"
        self._uses[name] += 1
        site = Site(f"{name}|{self._uses[name]}", kind, self.path, node.lineno, function, text)
        self.sites.append(site)
        return ast.Constant(site.key)

    def visit(self, node: ast.AST) -> ast.AST:
        if not isinstance(node, ast.expr) or node not in self._guards:
            return super().visit(node)
        if LIMIT.search(ast.unparse(node)):
            self._add("limit", node)
            return super().visit(node)
        key = self._add("guard", node)
        return ast.copy_location(switch("guard", key, super().visit(node), ast.Constant(self._guards[node])), node)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        self._functions.append(node.name)
        self.generic_visit(node)
        self._functions.pop()
        return node

    def visit_If(self, node: ast.If) -> ast.AST:
        if len(node.body) == 1 and gives_up(node.body[0]):
            self._vetoes.update(question for question, answer in questions(node.test, True) if answer)
        for branch, stops_on in ((node.body, True), (node.orelse, False)):
            if branch and raises_no_proof(branch[-1]):
                for operand, stopping in operands(node.test, stops_on):
                    is_counted_as_question = any(not answer for _, answer in questions(operand, stopping))
                    if not is_counted_as_question:
                        self._guards[operand] = stopping
        return self.generic_visit(node)

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        if not is_question(node) or node in self._vetoes or not isinstance(node.ctx, ast.Load):
            return self.generic_visit(node)
        key = self._add("question", self._calls.get(node, node))
        return ast.copy_location(switch("question", key, node), node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self._calls.update(dict.fromkeys([node.func, *node.args], node))
        match node.func:
            case ast.Attribute(attr="require"):
                keys = [self._add("require", argument) for argument in node.args]
                self.generic_visit(node)
                groups = [ast.Tuple([key, argument], ast.Load()) for key, argument in zip(keys, node.args)]
                return ast.copy_location(switch("require", node.func, *groups), node)
        return self.generic_visit(node)


def instrument(source: str, path: str) -> tuple[ast.Module, list[Site]]:
    """The module with a switch at each side condition, and those conditions."""
    module, instrumenter = ast.parse(source), Instrumenter(path)
    instrumenter.visit(module)
    return ast.fix_missing_locations(module), sorted(instrumenter.sites, key=lambda site: site.line)
