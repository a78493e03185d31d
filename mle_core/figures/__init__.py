"""Pure functions from results to scenes, which draw as Plotly figures and follow a probe."""
