"""The steps of an expectation give up on what they do not understand, rather than return something else."""

import pytest
from support import statements

from stepcheck.checks.prove.kernel.attempt import start
from stepcheck.checks.prove.kernel.rules import NoProof
from stepcheck.checks.prove.kernel.terms import Term, each, operation, reals, summation, wholes
from stepcheck.checks.prove.probability.events import probability
from stepcheck.checks.prove.probability.expansion import COLUMN, JOINT, ROW, Product, Strand, expand
from stepcheck.checks.prove.probability.one_variable import average
from stepcheck.checks.prove.probability.space import Space
from stepcheck.checks.prove.probability.vectors import assemble, entries_as_strands
from stepcheck.checks.tree import TWO, Node

GIVEN = [r"n \in \mathbb{N}", r"s \in \mathbb{R}", r"z \sim \mathcal{N}(0, I_n)", r"K \sim \operatorname{Poisson}(1)"]
[k] = wholes("k")
[x] = reals("x")
IDENTITY = Node("identity", shape=(TWO, TWO))


def _read(term):
    [statement] = statements(GIVEN, f"{term} = {term}")
    node, _ = statement.proposition.args
    return node, Space.of(start(statement.context), node)


def test_the_inverse_of_a_random_matrix_is_no_scalar_factor():
    with pytest.raises(NoProof):
        expand(*_read("(z z^T + I_n)^{-1}"))


def test_a_power_of_a_base_that_may_be_negative_is_kept_whole():
    node, space = _read("s^K")
    assert expand(node, space) == [Product(factors=(node,))]


@pytest.mark.parametrize(
    "term",
    [
        pytest.param(lambda z: summation(k, z[1], x, 5), id="lower limit"),
        pytest.param(lambda z: summation(k, z[1], 1, x), id="upper limit"),
        pytest.param(lambda z: z[(1 + Term(z.node.shape[0])) / 2], id="subscript"),
    ],
)
def test_limits_and_subscripts_must_be_whole(term):
    vector, space = _read("z")
    with pytest.raises(NoProof):
        expand(term(Term(vector)).node, space)


def test_a_random_number_of_events_has_no_product_of_chances():
    count, space = _read("K")
    event = each(k, k > 1, 1, Term(count))
    with pytest.raises(NoProof):
        probability(space.goal, operation("prob", event).node)


def test_a_function_of_a_vector_is_no_entry_of_it():
    node, space = _read(r"|z_1| z^T z")
    [term] = expand(node, space)
    with pytest.raises(NoProof):
        entries_as_strands(term, space)


def test_an_average_over_one_variable_leaves_no_other():
    node, space = _read("K z_1")
    count, _ = node.args
    with pytest.raises(NoProof):
        average(count, space.law(count), node, space)


@pytest.mark.parametrize("strand", [Strand(ROW, IDENTITY, JOINT), Strand(JOINT, None, JOINT)], ids=["open", "no size"])
def test_only_a_closed_strand_with_a_matrix_is_a_trace(strand):
    with pytest.raises(NoProof):
        Product(strands=(strand,)).join()


@pytest.mark.parametrize("matrix", [None, IDENTITY], ids=["no size", "the wrong shape"])
def test_a_term_is_assembled_only_to_its_shape(matrix):
    _, space = _read("K")
    with pytest.raises(NoProof):
        assemble(Product(strands=(Strand(ROW, matrix, COLUMN),)), (), space)
