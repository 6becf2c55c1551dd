"""Questions that take many runs: odds, batches, comparisons, searches and campaigns."""
