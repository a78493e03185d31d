"""The scenes of the lesson on repeated sampling."""
