"""People round a table: their rolls and choices, from a file or question by question."""
