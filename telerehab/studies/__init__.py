"""An outcome model from any table, with no server and no database."""
