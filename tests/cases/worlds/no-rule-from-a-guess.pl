% That Sam and penguins are both birds does not put Sam under the rule for penguins.
stv(0.16, 0.9)::Concept:penguin. stv(0.16, 0.9)::Concept:bird.
stv(0.16, 0.9)::Concept:sam. stv(0.16, 0.9)::Concept:flier.
stv(0.99, 0.9)::Inheritance(sam, bird).
stv(0.99, 0.9)::Inheritance(penguin, bird).
stv(0.99, 0.9)::Inheritance(bird, flier).
stv(1, 0.9)::Inheritance(X, penguin) ==> Not(Inheritance(X, flier)).

%? Inheritance(sam, flier) => strength 0.9..1
