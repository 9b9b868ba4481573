"""The numbers: numpy only, and nothing of files or terminals."""
