"""A simulated clinic, to try the product on."""
