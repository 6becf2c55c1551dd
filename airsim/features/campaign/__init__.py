"""Several phases over one roster."""
