; Season mode.
