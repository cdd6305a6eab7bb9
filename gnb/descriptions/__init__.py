"""Results as Markdown sentences, which the pages, the report and the command share."""
