"""From queries to passages: find, check, fuse, diversify, rerank, merge and widen."""
