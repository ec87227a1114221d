; A diagnosis for `learn causes`. The figures are made up. Given a fever and a headache, flu is by far the
; likeliest cause, yet with diagnosis-losses.tsv the best action is to test for meningitis.

(Predicate "flu" (stv 0.05 0.99))
(Predicate "migraine" (stv 0.03 0.99))
(Predicate "meningitis" (stv 0.002 0.99))

(Implication (stv 0.9 0.99) (Predicate "flu") (Predicate "fever"))
(Implication (stv 0.6 0.99) (Predicate "flu") (Predicate "headache"))
(Implication (stv 0.95 0.99) (Predicate "migraine") (Predicate "headache"))
(Implication (stv 0.95 0.99) (Predicate "meningitis") (Predicate "fever"))
(Implication (stv 0.9 0.99) (Predicate "meningitis") (Predicate "headache"))
(Implication (stv 0.9 0.99) (Predicate "meningitis") (Predicate "stiff-neck"))
