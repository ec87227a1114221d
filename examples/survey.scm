; Base rates, two surveys of one question, and a figure that cannot be right. The numbers are made up.
; A confidence of n / (n + 1) stands for n observations.

(Concept "student" (stv 0.2 0.999))
(Concept "cyclist" (stv 0.3 0.999))
(Concept "helmet-owner" (stv 0.35 0.999))
(Concept "tandem-owner" (stv 0.01 0.999))

; Surveys of 9 and of 49 students. They pool by count.
(Inheritance (stv 0.9 0.9) (Concept "student") (Concept "cyclist"))
(Inheritance (stv 0.7 0.98) (Concept "student") (Concept "cyclist"))

(Inheritance (stv 0.85 0.99) (Concept "cyclist") (Concept "helmet-owner"))

; A slip for 0.02: if 1% of all people own a tandem, 20% of the cyclists cannot. `credence check` finds it.
(Inheritance (stv 0.2 0.99) (Concept "cyclist") (Concept "tandem-owner"))

;? (Inheritance (Concept "student") (Concept "cyclist")) => strength 0.72..0.74
;? (Inheritance (Concept "student") (Concept "helmet-owner")) => strength 0.6..0.7
;! conflicts
