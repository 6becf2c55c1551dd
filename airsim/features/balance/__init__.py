"""Whether a scenario or a campaign is fair between two players who think."""
