"""What several features share: the base form, fields, hand entry, paging, charts, downloads."""
