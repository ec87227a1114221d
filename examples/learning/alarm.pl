% What sets the alarm off? Nobody knows the numbers: `learn strengths` fits those marked t(_) to nights.ev.
t(_)::burglary.
0.2::earthquake.

t(_)::alarm :- burglary.
t(_)::alarm :- earthquake.
stv(0.8, 0.9)::calls :- alarm.   % a guess, which is worth nine observations
