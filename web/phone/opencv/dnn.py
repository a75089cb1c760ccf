"""`cv2.dnn`, run by ONNX Runtime: it uses vector instructions, and OpenCV's browser build does not."""

import json

import numpy as np

from web.phone.opencv.bridge import address, parts


class Net:
    """A network with one output. All its arrays are of float32."""

    def __init__(self, session: int) -> None:
        self._session = session
        self._input = np.empty(0, np.float32)

    def setInput(self, blob: np.ndarray) -> None:
        self._input = blob

    def forward(self) -> np.ndarray:
        return self.run(self._input)

    def run(self, *inputs: np.ndarray) -> np.ndarray:
        lent = [np.ascontiguousarray(one, np.float32) for one in inputs]
        shape = parts().runNetwork(self._session, json.dumps([(address(one), one.shape) for one in lent]))
        output = np.empty(json.loads(shape), np.float32)
        parts().fetchOutput(address(output))
        return output


def readNetFromONNX(buffer: np.ndarray) -> Net:
    return Net(parts().openNetwork(address(buffer), buffer.nbytes))
