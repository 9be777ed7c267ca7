"""Inequalities between scalars, and the facts about functions that they rest on."""
