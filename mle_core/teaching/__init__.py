"""An instructor's own course: lesson files, pages with no Streamlit, and rooms."""
