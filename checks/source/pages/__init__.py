"""A Markdown page as a tree of elements, with a problem for whatever in it was not recognised."""
