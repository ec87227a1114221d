; Rules with variables: which services does a failing disk put at risk?

(ImplicationScope (stv 0.9 0.95)
  (VariableList (Variable "$service") (Variable "$host"))
  (And
    (Evaluation (Predicate "runs-on") (List (Variable "$service") (Variable "$host")))
    (Evaluation (Predicate "disk-failing") (Variable "$host")))
  (Evaluation (Predicate "down") (Variable "$service")))

; A rule may build on its own conclusions.
(ImplicationScope (stv 0.8 0.95)
  (VariableList (Variable "$caller") (Variable "$service"))
  (And
    (Evaluation (Predicate "calls") (List (Variable "$caller") (Variable "$service")))
    (Evaluation (Predicate "down") (Variable "$service")))
  (Evaluation (Predicate "down") (Variable "$caller")))

(Evaluation (stv 1 1) (Predicate "runs-on") (List (Concept "database") (Concept "host-1")))
(Evaluation (stv 1 1) (Predicate "runs-on") (List (Concept "search") (Concept "host-2")))
(Evaluation (stv 1 1) (Predicate "calls") (List (Concept "orders") (Concept "database")))
(Evaluation (stv 1 1) (Predicate "calls") (List (Concept "shop") (Concept "orders")))

(Evaluation (stv 0.7 0.9) (Predicate "disk-failing") (Concept "host-1"))

;? (Evaluation (Predicate "down") (Variable "$x")) => answers 3
;? (Evaluation (Predicate "down") (Concept "database")) => strength 0.6..0.7
;? (Evaluation (Predicate "down") (Concept "search")) => unknown
