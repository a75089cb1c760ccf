// A game's ending and its record.
