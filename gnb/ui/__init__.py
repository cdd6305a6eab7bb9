"""The Streamlit client of the library: state, links, components and one view per page."""
