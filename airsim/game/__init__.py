"""`airsim.Game`: one air phase that is played a turn at a time, and the files that it leaves."""
