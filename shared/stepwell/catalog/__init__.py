"""Catalogs: typed rows for exact filters, and the advice that rests on them."""
