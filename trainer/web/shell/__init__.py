"""What every page stands on: access, context, errors, headers, the menu and unsaved forms."""
