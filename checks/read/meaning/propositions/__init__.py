"""The rules for statements: relations, sets, laws, connectives and quantifiers."""
