% Two causes of an alarm, and the reports that they lead to.
0.1::burglary.
0.2::quake.
0.3::away.

0.9::alarm :- burglary.
0.3::alarm :- quake.
0.8::radio :- quake.
0.7::calls :- alarm, \+ away.

%? calls => strength 0.0708..0.0709
