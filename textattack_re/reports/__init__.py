"""Pages, plots, exports and surveys."""
