"""From any file to tidy records, in three steps that do not call back: describe, read, check."""
