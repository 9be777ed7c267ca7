"""The only place where a verdict is decided, from what the two engines found."""

from collections.abc import Sequence
from dataclasses import replace

from .core.report import Outcome, Role
from .core.statement import Fact, Proof, Statement, Trial, Witness
from .falsify import falsify
from .prove import prove_encoded
from .symbolic import code, encode
from .tree import make

ENOUGH_CASES = 100
# The share of the prover's budget spent on a refuted claim, in case a rule is unsound. Half of all proofs fit in it.
CROSS_CHECK = 0.002


class Disagreement(Exception):
    """The engines contradict each other, which is a bug in stepcheck."""


def judge(statement: Statement, facts: Sequence[Fact] = (), role: Role = "claim") -> Outcome:
    """Run both engines on the statement. A tick needs a proof, no counterexample, and values that meet the givens.

    The prover gets the SymPy object and the falsifier the tree, so a fault in the encoding shows as a disagreement.
    """
    trial = falsify(statement, defined_only=role == "refute")
    effort = CROSS_CHECK if trial.witness else 1
    encoded = encode(statement, facts)
    proof = None if role == "cite" else prove_encoded(encoded, effort)
    if proof and trial.witness:
        raise Disagreement(f"It was proved by {proof.method}, yet fails at {dict(trial.witness.values)}.")
    found = Outcome("undecided", sympy=code(encoded), cases=trial.cases, sizes=trial.sizes)
    if trial.witness:
        return _refuted(found, trial.witness)
    if role == "cite":
        return replace(found, verdict="cited", method="citation", reason="Taken on trust as a classical result.")
    if not trial.instance:  # anything follows from givens that nothing meets
        return replace(found, code="no-instance", reason=_sentence(trial.obstacle or "no values meet the givens"))
    if proof:
        return _proved(found, proof, statement)
    negation = replace(statement, proposition=make("not", statement.proposition))
    if trial.cases < ENOUGH_CASES and (disproof := prove_encoded(encode(negation))):
        reason = "Its negation is proved, for every value that the givens allow."
        disproved = _proved(found, disproof, statement)
        return replace(disproved, verdict="refuted", code="false", reason=reason, witness=Witness(()))
    return _unproved(found, trial)


def with_facts(statement: Statement, outcome: Outcome, facts: Sequence[Fact], cited: frozenset[str]) -> Outcome:
    """A second try at a claim that `judge` left open. `cited` are the facts that rest on a citation."""
    if outcome.code not in ("not-proved", "not-testable") or not (proof := prove_encoded(encode(statement, facts))):
        return outcome
    used = [fact for fact in facts if fact.id in proof.facts]
    proved = replace(_proved(outcome, proof, statement), sympy=code(encode(statement, used)))
    if cited.isdisjoint(proof.facts):
        return proved
    return replace(proved, verdict="cited", reason="It follows from a result that is cited, not proved.")


def _proved(found: Outcome, proof: Proof, statement: Statement) -> Outcome:
    method = proof.method or "algebra"
    reach = ", for every value and size that the givens allow" if _is_general(statement) else ""
    untested = "" if found.cases else "; it could be tested on no case, so it rests on the proof alone"
    found = replace(found, trace=proof.trace, givens=proof.givens, facts=proof.facts)
    return replace(found, verdict="proved", method=method, reason=f"Proved by {method}{reach}{untested}.", code="")


def _is_general(statement: Statement) -> bool:
    """Whether it has a letter that may vary. A random letter counts through the letters of its law."""
    letters = statement.proposition.free
    for law in reversed(statement.context.laws):
        if law.variable.symbol in letters and not law.is_arbitrary:
            own = {law.variable.symbol, *(law.index.free if law.index else ())}
            letters = (letters | law.law.free) - own
    return bool(letters)


def _refuted(found: Outcome, witness: Witness) -> Outcome:
    where = " at values that the givens allow" if witness.values else ""
    reason = f"This is undefined{where}: {witness.undefined}." if witness.undefined else f"This is false{where}."
    code = "undefined" if witness.undefined else "false"
    return replace(found, verdict="refuted", method="counterexample", code=code, reason=reason, witness=witness)


def _unproved(found: Outcome, trial: Trial) -> Outcome:
    """Tested, if it held in enough cases or in all that there are; otherwise undecided."""
    if trial.cases >= ENOUGH_CASES or (trial.cases and trial.exhaustive):
        cases = "1 case" if trial.cases == 1 else f"{trial.cases} cases"
        reason = f"No proof was found. It held in {cases}."
        return replace(found, verdict="tested", method="testing", code="not-proved", reason=reason)
    reason = f"No proof was found, and it could not be tested: {trial.obstacle or 'too few cases were found'}."
    return replace(found, code="not-testable", reason=reason)


def _sentence(clause: str) -> str:
    return f"{clause[0].upper()}{clause[1:]}."


def is_false(statement: Statement) -> bool:
    """Whether it has a counterexample at which it is defined."""
    return falsify(statement, defined_only=True).witness is not None


def varied(general: Statement) -> str:
    """What becomes of a worked example's step when the data vary."""
    trial = falsify(general)
    sometimes_undefined = bool(trial.witness and trial.witness.undefined)
    if sometimes_undefined:
        trial = falsify(general, defined_only=True)
    if trial.witness:
        return "It holds for these data, but not for all."
    if trial.cases < 2:
        return ""
    proviso = ", though some data leave it undefined" if sometimes_undefined else ""
    return f"It also held for {trial.cases} sets of varied data{proviso}."
