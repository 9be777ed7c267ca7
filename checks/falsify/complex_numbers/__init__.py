"""Complex numbers as pairs of real ones, which the rest of the falsifier then draws and evaluates."""
