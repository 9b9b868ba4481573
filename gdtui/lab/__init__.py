"""The one state object, and what it is made of."""
