"""Inequalities between scalars: the solver, and the facts about functions that it is told."""
