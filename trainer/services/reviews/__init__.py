"""Hand reviews: taking a sheet in, and settling it in a process of its own."""
