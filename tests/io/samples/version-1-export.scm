;@source 1 "/tmp/zoo/./facts.scm"
;@source 2 "/tmp/zoo/./ids.metta#4"
;@source 3 "census"
;@source 4 "shell"
(Inheritance (stv 0.8 0.9) (Concept "a") (Concept "b")) ;@from 1
(Inheritance (stv 0.6 0.9) (Concept "c") (Concept "d")) ;@from 2
(Inheritance (stv 0.7 0.9) (Concept "b") (Concept "c")) ;@from 3
(Inheritance (stv 0.5 0.9) (Concept "d") (Concept "e")) ;@from 4
(Inheritance (stv 0.308 0.5118483417838124) (Concept "c") (Concept "e")) ;@conclusion
(Inheritance (stv 0.3448 0.41813510488225075) (Concept "a") (Concept "d")) ;@conclusion
(Inheritance (ctv 0.564 0.6440071517632909 1.8090451955795288) (Concept "a") (Concept "c")) ;@conclusion
(Inheritance (stv 0.18128 0.26763005592362865) (Concept "a") (Concept "e")) ;@conclusion
(Inheritance (stv 0.2216 0.34608665555712975) (Concept "b") (Concept "e")) ;@conclusion
(Inheritance (ctv 0.426 0.5774518708841315 1.3665943145751953) (Concept "b") (Concept "d")) ;@conclusion
