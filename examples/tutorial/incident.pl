% How trouble spreads, and what is known of tonight's. All of it is made up.

% A service is down 95% of the time if its host is failing, or if a service that it needs is down.
stv(0.95, 0.98)::down(S) :- 'runs-on'(S, Host), failing(Host).
stv(0.95, 0.98)::down(S) :- needs(S, Other), down(Other).

% The disk alarm of db-1, which was right 9 times in 10 over about 20 nights.
stv(0.9, 0.95)::failing('db-1').

% Billing failed two of its last four probes.
stv(0.5, 0.8)::down(billing).
