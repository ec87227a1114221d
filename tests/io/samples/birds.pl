% Every kind of clause, for the tests and as a seed for the fuzzer.
:- use_module(library(lists)).
:- functional(lives_in/2).

bird(pip). bird('Big Bird').
0.3::injured(pip).
stv(0.7, 0.99)::windy.
beta(69, 30)::Inheritance(penguin, bird).
1/6::perch(B, 1); 1/2::perch(B, -2.5e0) <- bird(B).
P::flies(B) :- bird(B), \+ injured(B), (windy -> P is 0x10 / 32 ; P = 0.9).
0.2::\+flies(B) :- wings(B, [_, "left"|Rest]), not member(0'a, Rest).
0.8::false :- flies(X), injured(X).
stv(0.9, 0.99)::bird(X), big(X) ==> Not(flies(X)). /* a rate */
flock(L) :- findall(B, (bird(B), flies(B)), L).

evidence(windy, false).
query(flies(_)).
