"""Therapy planning after Solana et al. (2014): values in, plans and their reasons out."""
