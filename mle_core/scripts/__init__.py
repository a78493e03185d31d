"""Runnable Python and R that reproduce what a page shows."""
