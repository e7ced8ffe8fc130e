"""Everything that draws: the only package that imports Streamlit or Plotly."""
