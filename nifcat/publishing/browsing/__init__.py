"""The pages by which people browse sets, on a static site and on the server alike."""
