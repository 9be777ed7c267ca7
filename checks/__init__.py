"""Reading, proving and falsifying.

The public face is its submodules, as `src/stepcheck/checks.pyi` lists them: `from stepcheck.checks import report`.
None is imported here, so that whoever needs only a report or the settings does not wait for SymPy.
"""
