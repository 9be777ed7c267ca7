"""Reading, proving and falsifying.

No submodule is imported here, so that whoever needs only a report or the settings does not wait for SymPy.
"""
