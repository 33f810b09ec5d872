"""Every write to therapy. Each locks the patient, adds its audit entry and requests a replan."""
