"""Playing one air phase from start to end."""
