"""A whole page: its blocks, tables, figures and computed values, and how far each given reaches."""
