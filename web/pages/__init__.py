"""What the templates need: regions, drawings, speech and languages. A game comes here as its `GameView`."""
