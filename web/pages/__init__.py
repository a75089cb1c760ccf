"""What the templates need: views, drawings, speech and languages."""
