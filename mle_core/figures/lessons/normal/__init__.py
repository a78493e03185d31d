"""The scenes of the lesson on the normal and the lognormal."""
