!(import! &self PLN)
(= (STV bird) (stv 0.1 0.9))
(= (kb) ((Sentence ((Inheritance penguin bird) (stv 1.0 0.9)) (1))  ; a comment
         (Sentence ((Implication (Inheritance $1 bird) (Not (Inheritance $1 (IntSet furry)))) (stv 0.9 0.8)) (2 3))
         (Sentence ((Evaluation (Predicate swims) (List (Concept pip))) (stv 0.5 0.5)) (4))))
!(test (PLN.Query (kb) (Inheritance penguin bird)) ((stv 1.0 0.9) (1)))
