"""Array type aliases that the engine and the PCA library share."""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
