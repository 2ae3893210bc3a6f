"""Folders of files, as they travel (zips, YAML) and as they are stored."""
