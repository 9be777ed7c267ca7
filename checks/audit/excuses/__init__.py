"""Reasons not to report a link whose sides differ: the ways in which an honest book can print one."""
