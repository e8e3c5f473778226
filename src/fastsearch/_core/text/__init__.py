"""The bulk halves of the file readers, for rows that are written like one already understood."""
