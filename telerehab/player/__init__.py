"""The patient's web app. The server only hands over its files: it then uses the public API like any other."""
