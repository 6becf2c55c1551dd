"""Writing a side's orders by search."""
