"""Opens a webcam of this computer, or says why it cannot."""

import os
import sys
from collections.abc import Callable
from pathlib import Path

import cv2

from scorer.messages import Message, Refusal

SIZE = (1280, 720)  # asked for; most webcams would give 640 x 480 otherwise
NUMBERS = range(10)  # where others are sought; Linux gives each webcam two numbers
DEVICES = Path("/dev")


class Webcam:
    pause = 0.01  # seconds between grabs: DirectShow's returns at once, and a core would spin

    def __init__(
        self,
        number: int,
        connect: Callable[[int], cv2.VideoCapture] = cv2.VideoCapture,
        system: str = sys.platform,
        devices: Path = DEVICES,
    ) -> None:
        self._number = number
        self._connect = connect
        self._system = system
        self._device = devices / f"video{number}"
        self._tried = False
        self._others: list[int] = []

    def open(self) -> cv2.VideoCapture:
        """Other webcams are sought only if the first try fails, because that switches each of them on."""
        first, self._tried = not self._tried, True
        capture = self._connect(self._number)
        found = capture.isOpened()
        if found:
            capture.set(cv2.CAP_PROP_FRAME_WIDTH, SIZE[0])
            capture.set(cv2.CAP_PROP_FRAME_HEIGHT, SIZE[1])
            if capture.grab():
                self._others = []
                return capture
        capture.release()
        if first:
            self._others = [number for number in NUMBERS if number != self._number and self._exists(number)]
        cause = self._cause(found)
        if self._others:
            others = ", ".join(f"--camera {number}" for number in self._others)
            cause = Message("%(cause)s Other webcams here: %(others)s.", cause=cause, others=others)
        raise Refusal(cause)

    def _exists(self, number: int) -> bool:
        capture = self._connect(number)
        try:
            return capture.isOpened()
        finally:
            capture.release()

    def _cause(self, found: bool) -> Message:
        number = self._number
        if self._system == "linux" and self._device.exists():
            if not os.access(self._device, os.R_OK | os.W_OK):
                return Message("You may not use webcam %(number)d. Join the group “video”.", number=number)
            found = True
        if found:
            return Message("Webcam %(number)d gives no picture. Is another program using it?", number=number)
        if self._others or self._system == "linux":
            return Message("There is no webcam %(number)d.", number=number)
        # To a program without permission, macOS and Windows show no webcam at all.
        return Message(
            "No webcam can be opened. Plug one in, or let the terminal use the camera in the system's "
            "privacy settings."
        )
