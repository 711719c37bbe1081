# Against the Greek operator's own day-ahead forecast, in a year that had no say in the model.
load: greece-entsoe
test_start: 2020-01-01
test_end: 2020-12-31
load_strong_rival: true
