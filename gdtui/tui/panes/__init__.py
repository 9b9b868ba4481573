"""Each pane is a function from the lab and the view to cells. None holds state."""
