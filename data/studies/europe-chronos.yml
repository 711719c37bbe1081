# Every sixth country of `europe`, with Chronos-2. It needs the chronos extra.
test_start: 2018-01-01
test_end: 2018-12-31
load_strong_rival: true
load_chronos: true
load_systems: [europe-AL, europe-CZ, europe-FR, europe-IS, europe-MK, europe-RS]
