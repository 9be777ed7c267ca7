"""A whole page: its blocks, sentences, tables and figures, and how far each given reaches."""
