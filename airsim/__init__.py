"""A simulator of the air phase of a Second World War hex wargame.

The public names are those in `__init__.pyi`. Each is imported when it is first used.
"""

import lazy_loader

from airsim.version import VERSION

__version__ = VERSION
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
