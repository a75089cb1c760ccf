"""Since when the turn has run. Every page takes its turn timer from this."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True, slots=True)
class TurnStart:
    at: datetime
    exact: bool  # else the game was opened from the disk at that time, and the turn may have begun earlier
