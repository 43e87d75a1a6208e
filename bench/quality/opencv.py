"""Time OpenCV's grey conversion and Laplacian variance on a raw rgb8 frame or a JPEG.

Arguments: width, height, repeats. The frame comes on standard input. Prints
the median milliseconds of the usual recipe, then of the fastest one.
"""

import statistics
import sys
import time
from collections.abc import Callable

import cv2
import numpy as np


def median_ms(work: Callable[[], object], repeats: int) -> float:
    """Return the median time of some work."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)


def main() -> None:
    """Read the frame and print the two times."""
    width, height, repeats = map(int, sys.argv[1:])
    data = np.frombuffer(sys.stdin.buffer.read(), np.uint8)

    def grey() -> np.ndarray:
        if data.size == 3 * width * height:
            return cv2.cvtColor(data.reshape(height, width, 3), cv2.COLOR_RGB2GRAY)
        return cv2.imdecode(data, cv2.IMREAD_GRAYSCALE)

    def laplacian(depth: int) -> np.ndarray:
        return cv2.Laplacian(grey(), depth)

    print(
        median_ms(lambda: laplacian(cv2.CV_64F).var(), repeats),
        median_ms(lambda: cv2.meanStdDev(laplacian(cv2.CV_16S)), repeats),
    )


main()
