# Tested on 2014.
load: gefcom2014
load_strong_rival: true
