"""The air phase on SimPy: a referee, a process for each flight, and one for each fight."""
