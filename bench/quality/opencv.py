"""Time OpenCV's grey conversion and Laplacian variance on a raw rgb8 frame.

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
    frame = np.frombuffer(sys.stdin.buffer.read(), np.uint8).reshape(height, width, 3)

    def laplacian(depth: int) -> np.ndarray:
        return cv2.Laplacian(cv2.cvtColor(frame, cv2.COLOR_RGB2GRAY), depth)

    print(
        median_ms(lambda: laplacian(cv2.CV_64F).var(), repeats),
        median_ms(lambda: cv2.meanStdDev(laplacian(cv2.CV_16S)), repeats),
    )


main()
