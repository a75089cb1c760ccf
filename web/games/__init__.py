"""The games of one family.

- `service.Games` makes every change. A change to one game is a function in `commands`.
- `state.GameState` is one open game. Pages get its `view.GameView`, which hides a child's uncounted points.
- `history` reads past games, `store` holds all SQL, and `transfer` makes and reads backups.
"""
