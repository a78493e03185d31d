"""The scenes of the lesson on what a likelihood is."""
