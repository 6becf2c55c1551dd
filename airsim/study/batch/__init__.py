"""Many runs of a seed: chunks, workers, storage and summaries."""
