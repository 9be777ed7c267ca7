"""Which claims may serve as facts for which."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

# Of a block's earlier steps, only the latest are offered: work then grows linearly with the length of a page.
MAX_EARLIER = 24


@dataclass(eq=False)
class Section:
    """A block, or the top level under one heading, with the claims and the links inside it."""

    claims: list[str] = field(default_factory=list)
    links: list[str] = field(default_factory=list)
    proofs: list[Section] = field(default_factory=list)
    proves: Section | None = None


def supports(homes: Mapping[str, tuple[Section, ...]], targets: Mapping[str, list[str]]) -> dict[str, tuple[str, ...]]:
    """The claims that each claim may rest on, without any circle.

    `homes` gives the sections round each claim, in reading order; `targets` the claims that each id names.
    """
    order = {claim: number for number, claim in enumerate(homes)}
    found: dict[str, list[str]] = {}
    later: list[tuple[str, str]] = []
    for claim, sections in homes.items():
        earlier = {step for section in sections for step in _before(section.claims, claim, order)}
        steps = earlier | _linked(sections, targets) | _in_own_proofs(sections)
        offered = sorted(steps - {claim}, key=order.__getitem__)
        found[claim] = [step for step in offered if order[step] < order[claim]]
        later += [(claim, step) for step in offered if order[step] > order[claim]]
    for claim, step in later:  # only an edge that points forward can close a circle
        if not _reaches(found, step, claim):
            found[claim].append(step)
    return {claim: tuple(steps) for claim, steps in found.items()}


def _in_own_proofs(sections: tuple[Section, ...]) -> set[str]:
    """The steps in the proofs of these sections, but for a proof that is itself one of them."""
    proofs = [proof for section in sections for proof in section.proofs if proof not in sections]
    return {step for proof in proofs for step in proof.claims}


def _linked(sections: tuple[Section, ...], targets: Mapping[str, list[str]]) -> set[str]:
    """The claims that these sections, their proofs and what they prove link to. Never those that they prove."""
    proved = [section.proves for section in sections if section.proves]
    proofs = [proof for section in sections for proof in section.proofs]
    links = {link for section in (*sections, *proved, *proofs) for link in section.links}
    linked = {step for link in links for step in targets.get(link, ())}
    return linked - {step for section in proved for step in section.claims}


def _before(claims: list[str], claim: str, order: Mapping[str, int]) -> list[str]:
    """The latest of a section's claims before this one."""
    end = order[claim] - order[claims[0]]  # a section's claims are consecutive
    return claims[max(end - MAX_EARLIER, 0) : end]


def _reaches(edges: Mapping[str, list[str]], start: str, goal: str) -> bool:
    seen, waiting = {start}, [start]
    while waiting and goal not in seen:
        new = set(edges[waiting.pop()]) - seen
        seen |= new
        waiting += new
    return goal in seen
