"""Opens a network camera, or says why it cannot."""

import socket
import ssl
from base64 import b64encode
from email.message import Message as Headers
from http import HTTPStatus
from http.client import HTTPException, parse_headers
from urllib.parse import unquote, urlsplit

import cv2

from scorer.messages import Message, Refusal
from vision.images.video import has_ffmpeg

PORTS = {"http": 80, "https": 443, "rtsp": 554, "rtsps": 322}
SCHEMES = tuple(PORTS)
TIMEOUT = 4  # seconds for a stream to open, and for each frame
LONGEST_LINE = 1024  # bytes


class NetworkCamera:
    """Its messages name the host alone, because the address may hold a password."""

    pause = 0.0  # seconds between grabs: each waits for its frame, and a backlog must be worked off

    def __init__(self, url: str) -> None:
        try:
            self._parts = parts = urlsplit(url)
            self._address = (parts.hostname or "").encode("idna").decode(), parts.port or PORTS[parts.scheme]
            if not parts.hostname:
                raise ValueError(url)
        except ValueError as error:
            raise Refusal(Message("The camera's address needs a host, and a number as its port.")) from error
        self._url = parts.scheme + url[len(parts.scheme) :]  # FFmpeg knows it only in lower case
        self._host = parts.netloc.rpartition("@")[2]

    def open(self) -> cv2.VideoCapture:
        if has_ffmpeg():
            limits = [
                cv2.CAP_PROP_OPEN_TIMEOUT_MSEC,
                1000 * TIMEOUT,
                cv2.CAP_PROP_READ_TIMEOUT_MSEC,
                1000 * TIMEOUT,
            ]
            capture = cv2.VideoCapture(self._url, cv2.CAP_FFMPEG, limits)
        else:
            capture = cv2.VideoCapture(self._url, cv2.CAP_ANY)  # the system's player refuses those limits
        if not capture.isOpened():
            raise Refusal(self._cause())
        return capture

    def _cause(self) -> Message:
        """OpenCV gives none, so the camera is asked once more."""
        host = self._host
        try:
            status, headers = self._ask()
        except socket.gaierror:
            return Message("No device is called %(host)s. Check the camera's address.", host=host)
        except ConnectionRefusedError:
            return Message(
                "%(host)s refuses the connection. Check the port, and start the camera.", host=host
            )
        except (ValueError, HTTPException, ssl.SSLError, ConnectionResetError):
            return Message("%(host)s does not speak %(scheme)s.", host=host, scheme=self._parts.scheme)
        except OSError:
            return Message("%(host)s does not answer. Is it on, and on this network?", host=host)
        if status == HTTPStatus.UNAUTHORIZED and self._parts.username is None:
            return Message(
                "%(host)s wants a login (401). Give it as %(scheme)s://NAME:PASSWORD@%(host)s/…",
                host=host,
                scheme=self._parts.scheme,
            )
        if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
            return Message(
                "%(host)s refuses access (%(status)d). Check the name, the password and the path.",
                host=host,
                status=status,
            )
        if status >= HTTPStatus.BAD_REQUEST:
            return Message("%(host)s has no video at this address (%(status)d).", host=host, status=status)
        if headers.get_content_type() == "text/html":
            return Message("%(host)s shows a web page here. Give the address of its video.", host=host)
        if not has_ffmpeg():
            return Message("This computer's OpenCV has no FFmpeg and cannot play this camera's stream.")
        return Message("%(host)s sends no video that can be played.", host=host)

    def _ask(self) -> tuple[int, Headers]:
        """Over a bare socket, because no client in Python's library speaks RTSP."""
        with self._connected() as connection, connection.makefile("rb") as answer:
            connection.sendall(self._request())
            _, status, *_ = answer.readline(LONGEST_LINE).split()
            return int(status), parse_headers(answer)

    def _connected(self) -> socket.socket:
        connection = socket.create_connection(self._address, TIMEOUT)
        if self._parts.scheme not in ("https", "rtsps"):
            return connection
        # Cameras sign their own certificates, and FFmpeg has just sent the same request unchecked.
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        return context.wrap_socket(connection, server_hostname=self._address[0])

    def _request(self) -> bytes:
        parts = self._parts
        path = (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
        if parts.scheme.startswith("rtsp"):
            lines = [f"DESCRIBE {parts.scheme}://{self._host}{path} RTSP/1.0", "CSeq: 1"]
        else:
            lines = [f"GET {path} HTTP/1.1", f"Host: {self._host}", "Connection: close"]
        if parts.username is not None:
            login = unquote(f"{parts.username}:{parts.password or ''}")
            lines.append(f"Authorization: Basic {b64encode(login.encode()).decode()}")
        return "\r\n".join([*lines, "", ""]).encode()
