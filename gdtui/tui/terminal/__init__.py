"""What depends on the terminal and the link to it: colours, bytes and signals."""
