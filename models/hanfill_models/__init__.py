"""The shipped weights and their manifests."""
