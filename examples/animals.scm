; Inheritance with an exception, and confidence that follows the evidence.
; (stv S C) gives a strength S, which is a probability, and a confidence C.

(Inheritance (stv 0.9 0.99) (Concept "bird") (Concept "flyer"))
(Inheritance (stv 1 0.99) (Concept "sparrow") (Concept "bird"))
(Inheritance (stv 1 0.99) (Concept "penguin") (Concept "bird"))
(Inheritance (stv 0 0.98) (Concept "penguin") (Concept "flyer"))

; Pip has been studied closely. Jack was glimpsed through a hedge.
(Inheritance (stv 1 0.99) (Concept "pip") (Concept "penguin"))
(Inheritance (stv 0.8 0.75) (Concept "jack") (Concept "sparrow"))

;? (Inheritance (Concept "sparrow") (Concept "flyer")) => strength 0.85..0.95
;? (Inheritance (Concept "pip") (Concept "flyer")) => strength 0..0.1
;? (Inheritance (Concept "flyer") (Concept "pip")) => unknown
