"""The outside services that hold and drive everything: table, blobs, workflows, secrets."""
