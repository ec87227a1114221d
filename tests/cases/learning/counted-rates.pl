% A rate is counted only where the consequence is stated for each instance of the condition.
:- functional(fate/2).
aboard(ann, 30). aboard(bo, 8). aboard(cy, 5). aboard(di, 60). 0.5::aboard(ed, 9).
fate(ann, saved). fate(bo, saved). fate(cy, lost). fate(di, lost). fate(ed, saved).
swam(ann).

%? aboard($x, $a) ==> fate($x, saved) => strength 0.555..0.556, confidence 0.818..0.819
%? aboard(X, A), A < 10 ==> fate(X, saved). => strength 0.599..0.601
%? aboard($x, $a) ==> Not(fate($x, saved)) => strength 0.444..0.445
%? swam($x) ==> fate($x, lost) => strength 0..0, confidence 0.5..0.5
%? aboard($x, $a) ==> swam($x) => unknown
