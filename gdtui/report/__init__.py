"""A lab's result as text, JSON and CSV."""
