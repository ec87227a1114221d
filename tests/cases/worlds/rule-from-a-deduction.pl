% Pip is a penguin by deduction, so the rule applies. Sam is one only by abduction, so it does not.
stv(0.05, 0.9)::Concept:penguin. stv(0.16, 0.9)::Concept:bird. stv(0.2, 0.9)::Concept:flier.
stv(0.001, 0.9)::Concept:sam. stv(0.001, 0.9)::Concept:pip. stv(0.01, 0.9)::Concept:emperor.
stv(0.99, 0.9)::Inheritance(sam, bird).
stv(0.99, 0.9)::Inheritance(pip, emperor).
stv(0.99, 0.9)::Inheritance(emperor, penguin).
stv(0.99, 0.9)::Inheritance(penguin, bird).
stv(0.6, 0.9)::Inheritance(bird, flier).
stv(1, 0.9)::Inheritance(X, penguin) ==> Not(Inheritance(X, flier)).

%? Inheritance(sam, flier) => strength 0.58..0.6
%? Inheritance(bird, flier) => strength 0.599..0.601
%? Inheritance(pip, flier) => strength 0..0.1
