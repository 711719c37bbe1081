"""Sales forecasts for many products at once. Arrays are periods by products, and NaN is a missing figure.

A *forecaster* is any function from a `History` to an array of horizon by products.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__,
    submod_attrs={
        "backtest": ["Backtest"],
        "blend": ["Blend"],
        "drivers": ["driver_effects"],
        "history": ["History", "SalesTable"],
        "intervals": ["product_forecasts", "total_forecasts"],
        "paper": ["NetworkPerCluster"],
        "pooled": ["MedianOfStretches", "chronos"],
        "simple": ["naive", "seasonal_naive"],
    },
)
