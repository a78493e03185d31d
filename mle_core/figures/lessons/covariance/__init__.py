"""The scenes of the lesson on a covariance matrix."""
