"""Makes and measures the product: rendering, training, simulated games and benchmarks.

It imports the product, and the product never imports it.
"""
