"""Reading one cell: a quantity with its unit, a date, or a yes or no."""
