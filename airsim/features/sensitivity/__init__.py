"""How much airsim's own default values matter."""
