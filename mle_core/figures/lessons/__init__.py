"""Each lesson's scenes: a module or a package named after its page."""
