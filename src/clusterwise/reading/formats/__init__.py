"""From bytes to cells, and from cells to stamps and numbers."""
