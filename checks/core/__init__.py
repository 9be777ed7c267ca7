"""The plain data that the parts hand to each other: pages, statements, readings, reports and settings."""
