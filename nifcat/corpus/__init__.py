"""The corpus model that every reader fills and every command works on."""
