"""Sales forecasts for many products at once. Arrays are periods by products, and NaN is a missing figure.

A *forecaster* is any function from a `History` to an array of horizon by products.
"""
