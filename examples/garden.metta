; A file in the notation of MeTTa's PLN, with its own questions. The numbers are made up.

(= (STV rose) (stv 0.05 0.99))
(= (STV scented) (stv 0.2 0.99))
(= (STV draws-bees) (stv 0.4 0.99))

(= (kb)
   ((Sentence ((Inheritance rose scented) (stv 0.8 0.9)) (1))
    (Sentence ((Inheritance scented draws-bees) (stv 0.9 0.9)) (2))))

!(PLN.Query (kb) (Inheritance rose draws-bees))
!(PLN.Query (kb) (Inheritance scented rose))
