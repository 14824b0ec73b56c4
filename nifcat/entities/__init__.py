"""What is known of entities beyond the sets: which links are equal, and their labels."""
