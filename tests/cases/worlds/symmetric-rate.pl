% Beside a base rate, a rule that only mirrors a fact does not lower it.
stv(0.01, 0.9)::Predicate:friends.
met(a, b).
stv(0.3, 0.9)::met(X, Y) ==> friends(X, Y).
friends(X, Y) ==> friends(Y, X).

%? friends(a, b) => strength 0.29..0.32
%? friends(b, a) => strength 0.29..0.32
