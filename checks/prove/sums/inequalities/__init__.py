"""Inequalities between finite sums: term by term, or by a named lemma."""
