% One patient in a hundred is ill. The test finds 90% of them, and wrongly flags 5% of the others.
patient(ann).
patient(bo).

0.01::ill(X) :- patient(X).
0.9::positive(X) :- ill(X).
0.05::positive(X) :- patient(X), \+ill(X).

%? positive(ann) => strength 0.058..0.059
%$ --given 'positive(ann)'
%? ill(ann) => strength 0.153..0.155
