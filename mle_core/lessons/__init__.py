"""One folder a lesson: its settings, mathematics, scenes, scripts and practice problems."""
