; Winston's arch, for `learn concept`. A scene has four parts: the shape of the lintel, how it rests on the
; two posts, the posture of the posts, and whether they touch. So one arch is brick+on-both+standing+apart.

(Inheritance (Concept "brick") (Concept "prism"))
(Inheritance (Concept "wedge") (Concept "prism"))
(Inheritance (Concept "prism") (Concept "solid"))
(Inheritance (Concept "cylinder") (Concept "solid"))
(Inheritance (Concept "ball") (Concept "solid"))
(Inheritance (Concept "cone") (Concept "solid"))
(Inheritance (Concept "standing") (Concept "posture"))
(Inheritance (Concept "lying") (Concept "posture"))
(Inheritance (Concept "leaning") (Concept "posture"))
(Inheritance (Concept "on-both") (Concept "bearing"))
(Inheritance (Concept "on-one") (Concept "bearing"))
(Inheritance (Concept "beside") (Concept "bearing"))
(Inheritance (Concept "apart") (Concept "spacing"))
(Inheritance (Concept "touching") (Concept "spacing"))
