"""Playing an air phase, and working out what each side sees of it."""
