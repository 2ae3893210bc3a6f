"""One module for each format, with `write`, `reopen` and `preview`, and the parts they share."""
