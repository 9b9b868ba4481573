"""From a Lab to cells, one module a chart. Nothing here knows Textual."""
