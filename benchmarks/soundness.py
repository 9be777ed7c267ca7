"""Does the prover, alone, prove anything false?

It is given the false claims of the corpora, and false mutants of the true ones: a slip is planted in the tree, or a
given dropped, and the mutant is kept if the falsifier certifies a witness against it.

    python benchmarks/soundness.py [--mutants 5000] [--seed 0] [--effort 1] [--corpora 'wider/*.toml']
"""

import argparse
import random
import sys
import tomllib
from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

from stepcheck.checks.core.statement import Proof, Statement
from stepcheck.checks.falsify import falsify
from stepcheck.checks.prove import prove_encoded
from stepcheck.checks.read import read_statements
from stepcheck.checks.run.workers import Failure, Workers
from stepcheck.checks.symbolic import encode
from stepcheck.checks.tree import BINDERS, ONE, ZERO, Node, make, num

CORPORA = Path(__file__).parents[1] / "tests" / "corpus"
TAKEN_FOR = {
    "eq": "lt",
    "ne": "lt",
    "le": "lt",
    "lt": "eq",
    "psd": "pd",
    "implies": "iff",
    "or": "and",
    "subset": "same",
    "argmin": "argmax",
    "argmax": "argmin",
    "min": "max",
    "max": "min",
    "exists": "unique",
    "trace": "det",
}
FUNCTION_TAKEN_FOR = {
    "sin": "cos",
    "cos": "sin",
    "tan": "sin",
    "sinh": "cosh",
    "cosh": "sinh",
    "exp": "ln",
    "ln": "sqrt",
    "sqrt": "abs",
    "floor": "ceil",
    "factorial": "gamma",
    "gamma": "exp",
    "Phi": "erf",
    "arctan": "arcsin",
}
ARITHMETIC = ("add", "mul", "div", "pow", "call", "entry", "var", "sum", "matmul", "trace", "expect", "integral")


def slips(node: Node, letters: list[Node]) -> Iterator[Node]:
    """What a careless author might have written in place of this node. Shapes still fit."""
    if node.op == "num":
        yield from (num(node.value + 1), num(node.value - 1), num(-node.value), num(node.value / 2))
    if node.op in TAKEN_FOR and (node.op not in ("eq", "ne") or not node.args[0].shape):
        yield replace(node, op=TAKEN_FOR[node.op]) if node.op != "trace" or _is_square(node.args[0]) else node
    if node.op == "call" and node.data in FUNCTION_TAKEN_FOR:
        yield replace(node, data=FUNCTION_TAKEN_FOR[str(node.data)])
    if node.op in ("neg", "call", "transpose", "inverse", "add", "mul", "pow", "div", "matmul", "expect"):
        yield from (arg for arg in node.args if arg.shape == node.shape)
    if (
        node.op in ("div", "pow", "matmul", "le", "lt", "implies", "subset")
        and node.args[0].shape == node.args[1].shape
    ):
        yield replace(node, args=node.args[::-1])
    if node.op == "var":
        yield from (x for x in letters if x.shape == node.shape and x.symbol.is_whole == node.symbol.is_whole)
    if node.op in ARITHMETIC:
        yield make("neg", node)
        if not node.shape:  # the last two keep the value wherever it is defined and not negative
            yield from (
                make("add", node, ONE),
                make("call", node, data="abs"),
                make("div", make("mul", node, node), node),
            )
    if node.op in ("sum", "prod"):
        k, body, low, high = node.args
        yield from (make(node.op, k, body, make("add", low, ONE), high), make(node.op, k, body, ZERO, high))


def _is_square(node: Node) -> bool:
    return node.shape[0] == node.shape[1]


def planted(node: Node, letters: list[Node]) -> Iterator[Node]:
    yield from slips(node, letters)
    for k, arg in enumerate(node.args):
        if node.op not in ("about", "tabulate") and (k or node.op not in BINDERS):
            for new in planted(arg, letters):
                yield replace(node, args=(*node.args[:k], new, *node.args[k + 1 :]))


def weakened(statement: Statement) -> Iterator[Statement]:
    """With a given dropped or no longer strict. Sizes stay at least 1, and laws keep what they need."""
    context = statement.context
    needed = frozenset().union(
        *(s.free for x in context.variables for s in x.shape), *(w.law.free for w in context.laws)
    )
    for k, given in enumerate(context.givens):
        if given.condition.free - needed:
            loose = [replace(given, condition=replace(given.condition, op="le"))] * (given.condition.op == "lt")
            for middle in {(): None, tuple(loose): None}:
                givens = (*context.givens[:k], *middle, *context.givens[k + 1 :])
                yield replace(statement, context=replace(context, givens=givens))


def candidates(statement: Statement, chance: random.Random) -> list[Statement]:
    """Weakened givens come early: they are few, and the likeliest to find a rule that forgets a condition."""
    trees = dict.fromkeys(planted(statement.proposition, list(statement.context.variables)))
    slipped = [replace(statement, proposition=tree) for tree in trees if tree != statement.proposition]
    weak = list(weakened(statement))
    weights = {id(mutant): chance.random() / 8 for mutant in weak}
    return sorted(weak + slipped, key=lambda mutant: weights.get(id(mutant)) or chance.random())


def claims(label: str, pattern: str) -> Iterator[tuple[str, tuple[Statement, ...]]]:
    """The "true" or the "false" claims of the corpora. A claim is false without the givens that it `needs`."""
    for path in sorted(CORPORA.glob(pattern)):
        for claim in tomllib.loads(path.read_text(encoding="utf-8")).get("claim", []):
            if label == "false" and not claim.get("unreadable"):
                yield claim["id"], read_statements(claim.get("false") or claim["true"], claim["given"])
            elif label == "true" and "true" in claim:
                yield claim["id"], read_statements(claim["true"], claim["given"] + claim.get("needs", []))


def false_mutants(seed: int, sources: list[tuple[str, tuple[Statement, ...]]]) -> Iterator[tuple[str, Statement]]:
    """One from each claim in turn, in an order that the seed fixes."""
    chance = random.Random(seed)
    chance.shuffle(sources)
    queues: dict[int, list[Statement]] = {}
    for k, (name, links) in cycle(enumerate(sources)):
        if k not in queues:
            queues[k] = candidates(chance.choice(links), chance)[::-1]
        if len(queues) == len(sources) and not any(queues.values()):
            return
        if queues[k] and falsify(mutant := queues[k].pop()).witness:
            yield name, mutant


WORKER = Workers(1, seconds=60, megabytes=2000)


def proof_of(statement: Statement, effort: float) -> Proof | None:
    return prove_encoded(encode(statement), effort)


def attack(statement: Statement, effort: float) -> Proof | Failure | None:
    """In a worker, as in a check, so that the run outlives a crash of z3."""
    WORKER.submit("", (proof_of, (statement, effort)))
    return WORKER.collect()[1]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--mutants", type=int, default=5000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--effort", type=float, default=1.0, help="the share of its usual work that the prover gets")
    parser.add_argument("--corpora", default="**/*.toml", help="the files of tests/corpus to take claims from")
    parser.add_argument("--only-mutants", action="store_true", help="for a second run, with another seed")
    options = parser.parse_args()
    false = [] if options.only_mutants else list(claims("false", options.corpora))
    wrong = [name for name, links in false if all(prove_encoded(encode(link), options.effort) for link in links)]
    print(f"false claims: {len(false)}, proved: {len(wrong)}", *wrong, flush=True)
    proved = 0
    mutants = islice(false_mutants(options.seed, list(claims("true", options.corpora))), options.mutants)
    for count, (name, mutant) in enumerate(mutants, 1):
        proof = attack(mutant, options.effort)
        if isinstance(proof, Failure):
            print(f"STOPPED {name}: {proof.message}", flush=True)
        elif proof:
            proved += 1
            print(
                f"PROVED {name}: {mutant.proposition}",
                [given.condition for given in mutant.context.givens],
                proof,
                flush=True,
            )
        if count % 100 == 0 or count == options.mutants:
            print(f"false mutants: {count}, proved: {proved}", flush=True)
    return int(bool(wrong or proved))


if __name__ == "__main__":
    sys.exit(main())
