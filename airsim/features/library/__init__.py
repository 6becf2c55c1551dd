"""What comes with airsim: cards, examples and schemas."""
