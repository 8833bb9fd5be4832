# The build writes this module; see declare.py.
from typing import Any

ffi: Any
