"""Definitions as functions of arrays, from pages that are read and not checked."""

from functools import cache

from support import ROOT

from stepcheck.checks.arrays.function import ArrayFunction
from stepcheck.checks.run import Sources
from stepcheck.checks.run.blocks import block_with_id

# The course states the unbiased variance and the leverages, and gives them no names.
NAMED = r"""
::: {#unbiased continues=degrees-of-freedom}
$v := \frac{\lVert M y \rVert^2}{\nu}$, $t := \operatorname{tr}(M)$

With [$i = 1, \dots, N$]{.given}, the leverages are $h_i := 1 - M_{ii}$.
:::
"""
COURSE = {str(file): file.read_text(encoding="utf-8") for file in sorted((ROOT / "derivations").glob("*.md"))}


@cache
def course_block(block):
    return block_with_id(Sources(COURSE | {"named.md": NAMED}, {}, ()), block)


@cache
def from_course(block, name):
    return ArrayFunction(course_block(block).definition(name))


def function(givens, definition):
    """The definition, under givens that are parted by semicolons."""
    assumed = ", ".join(f"${given.strip()}$" for given in givens.split(";") if given)
    page = f":::: {{#block}}\n::: given\n{assumed}\n:::\n\n$${definition}$$\n::::\n"
    name, _, _ = definition.partition(":=")
    return ArrayFunction(block_with_id(Sources({"page.md": page}, {}, ()), "block").definition(name))
