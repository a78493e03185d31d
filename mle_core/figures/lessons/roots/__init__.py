"""The scenes of the lesson on the likelihood equation."""
