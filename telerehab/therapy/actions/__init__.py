"""Every write to therapy. One that a plan reads locks the patient and requests a replan."""
