"""Functions that meet a given differential equation or recurrence, so that claims about them can be tried."""
