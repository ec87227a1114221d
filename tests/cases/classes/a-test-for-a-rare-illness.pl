% A prevalence, a sensitivity and a rate of false positives fix the test's base rate, and so Bayes' rule applies.
0.01::Concept:sick.
0.9::Inheritance(sick, positive).
0.05::Inheritance(Not(sick), positive).
Member(ann, positive).

%? Concept:positive => strength 0.0584..0.0586
%? Inheritance(positive, sick) => strength 0.153..0.155
%? Member(ann, sick) => strength 0.153..0.155
%? Member(ann, Not(sick)) => strength 0.845..0.847
