"""What the planner and the models know, in a clinician's words and in plots."""
