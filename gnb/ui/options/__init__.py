"""Every choice that a link can hold, one module per page.

An option's name is its URL parameter. An enum's value is both its spelling in the URL and the
message id of its label.
"""
