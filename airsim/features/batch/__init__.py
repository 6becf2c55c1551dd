"""Many runs: batches, comparisons and sweeps."""
