"""What changed between two versions of a set, or two runs of a system."""
