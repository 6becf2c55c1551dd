"""What each order is worth, and which orders need each other."""
