"""Attack and defend relation classifiers. The names in `__all__`, here and in `textattack_re.ta`, are public."""

import lazy_loader

# __init__.pyi lists the names. Each is imported on first use, so that `--help` never waits for torch.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
