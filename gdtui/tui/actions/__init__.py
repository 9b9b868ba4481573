"""What the keys do, a module for each subject."""
