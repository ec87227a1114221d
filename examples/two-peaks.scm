; Evidence with a shape. Seeds from this supplier nearly all sprout or nearly all fail, and seldom half.
; (htv C P1 ... PK) gives a confidence and the masses of K equal bins. The numbers are made up.

(Inheritance (htv 0.99 0.35 0.05 0 0 0 0 0.1 0.5) (Concept "seed") (Concept "sprouts"))
(Inheritance (stv 0.97 0.99) (Concept "sprouts") (Concept "flowers"))

; The mean says "a little over half will flower". The sampled histogram keeps both peaks.
;? (Inheritance (Concept "seed") (Concept "flowers")) => strength 0.5..0.65
