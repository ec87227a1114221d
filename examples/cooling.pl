% Which part of a cooling loop has failed? The alarms miss faults, and sometimes ring for nothing.

% How often each part is at fault on a given night.
0.02::fault(pump).
0.01::fault(valve).
0.03::fault(fan).
stv(0.005, 0.99)::fault(power).

% What the faults do.
stopped(Part) :- motor(Part), (fault(Part) ; fault(power)).
motor(pump). motor(fan).
state(low_flow) :- stopped(pump).
0.8::state(low_flow) :- fault(valve).
0.9::state(high_pressure) :- fault(valve), \+ stopped(pump).
0.9::state(hot) :- state(low_flow).
0.7::state(hot) :- stopped(fan).
state(quiet) :- stopped(fan).

% In about 50 tests, the alarms caught 90% of what they watch for. Each rings for nothing on 4% of nights.
watches(flow, low_flow). watches(pressure, high_pressure). watches(heat, hot). watches(noise, quiet).
stv(0.9, 0.98)::alarm(A) :- watches(A, State), state(State).
0.04::alarm(A) :- watches(A, _).

query(fault(_)).

%? fault(pump) => strength 0.0199..0.0201
