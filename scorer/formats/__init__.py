"""Games, events and tiles as JSON and as text."""
