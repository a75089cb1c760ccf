"""Everything that measures the product."""
