"""Derivatives, the conditions under which they exist, and what their signs show."""
