"""Infers what a book leaves unsaid: where a calculation starts and ends, and what its notation means."""
