# Tested on 2014.
load: new-england
load_strong_rival: true
