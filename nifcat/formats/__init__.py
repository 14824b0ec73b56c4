"""Reading and writing annotation sets, one module for each format."""
