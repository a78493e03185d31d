"""All that leans on Streamlit's internals. Check it before raising Streamlit's version."""
