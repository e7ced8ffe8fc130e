"""Results as words, tables, Plotly figures and HTML, for pages, commands and notebooks alike."""
