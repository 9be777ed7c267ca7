"""The formats that a book may be written in."""
