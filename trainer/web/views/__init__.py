"""A module for each area of the site. Each has a `blueprint`, which the app finds by itself."""
