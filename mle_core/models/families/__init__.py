"""The built-in scalar families. Every module here is imported, which enters its own in FAMILIES."""

from importlib import import_module
from pkgutil import iter_modules

_FIRST_IN_MENUS = "normal lifetimes beta edges counts symmetric heavy_tailed mixture"

for _name in (*_FIRST_IN_MENUS.split(), *(module.name for module in iter_modules(__path__))):
    import_module(f"{__name__}.{_name}")
