"""Stepwell: an agent workspace for one AWS account, or one laptop."""
