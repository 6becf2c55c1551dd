"""Playing many runs on workers, and the estimates that follow from them."""
