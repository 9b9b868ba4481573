"""Dialogs take the keys while they are open, and are drawn over the panes."""
