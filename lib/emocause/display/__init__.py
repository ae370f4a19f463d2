"""Internal: highlighted text, the report and the widget."""
