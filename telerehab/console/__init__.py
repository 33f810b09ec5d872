"""The face that staff see in a browser. It translates, and holds no rules."""
