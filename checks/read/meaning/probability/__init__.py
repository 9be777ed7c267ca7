"""The meaning of events, indicators, conditioning and independence."""
