"""Load forecasts: the inputs of the paper and our own, the hourly Gaussian process, rivals and backtests."""
