"""The admin's backups."""
