"""From a file to text cells to named columns."""
