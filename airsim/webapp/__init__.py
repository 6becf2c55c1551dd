"""`airsim app`: a server for one person on one machine, and the page that it serves."""
