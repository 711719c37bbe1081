# The net load of 300 solar homes, by the half-hour and up to a week ahead.
load: sydney
load_step_minutes: 30
load_days: 7
test_start: 2012-07-01
load_strong_rival: true
