; How trouble spreads, and what is known of tonight's. All of it is made up.

; A service on a failing host is down 95% of the time.
(ImplicationScope (stv 0.95 0.98) (VariableList (Variable "$s") (Variable "$host"))
  (And (Evaluation (Predicate "runs-on") (Variable "$s") (Variable "$host"))
       (Evaluation (Predicate "failing") (Variable "$host")))
  (Evaluation (Predicate "down") (Variable "$s")))

; So is one that needs a service which is down.
(ImplicationScope (stv 0.95 0.98) (VariableList (Variable "$s") (Variable "$other"))
  (And (Evaluation (Predicate "needs") (Variable "$s") (Variable "$other"))
       (Evaluation (Predicate "down") (Variable "$other")))
  (Evaluation (Predicate "down") (Variable "$s")))

; The disk alarm of db-1, which was right 9 times in 10 over about 20 nights.
(Evaluation (stv 0.9 0.95) (Predicate "failing") (Concept "db-1"))

; Billing failed two of its last four probes.
(Evaluation (stv 0.5 0.8) (Predicate "down") (Concept "billing"))
