"""Views that follow the pointer: a websocket to Python handlers, and the browser's half.

`app.py` imports this package before the server answers, so it imports neither pandas nor Plotly.
"""
