"""The scenes of the lesson on optimisers."""
