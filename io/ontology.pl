% What the axioms of RDFS and OWL mean, after the rules of the OWL 2 RL profile.
%
% Each clause is AXIOM ==> CONSEQUENCES. Wherever a file of RDF or OBO states the axiom, it also states those
% consequences, with the axiom's own terms in place of the variables that open with $. So `:captainOf
% rdfs:subPropertyOf :crewOf` brings the rule captainOf(X, Y) ==> crewOf(X, Y), which `explain` cites at that line.
%
% rdf:type is Member and rdfs:subClassOf is Inheritance, which the built-in rules already chain.
% `check` lists each Contradiction as a conflict.

% Properties

'rdfs:subPropertyOf'($p, $q) ==> ($p(X, Y) ==> $q(X, Y)).
'rdfs:domain'($p, $class) ==> ($p(X, Y) ==> Member(X, $class)).
'rdfs:range'($p, $class) ==> ($p(X, Y) ==> Member(Y, $class)).

'owl:equivalentProperty'($p, $q) ==> ($p(X, Y) ==> $q(X, Y)), ($q(X, Y) ==> $p(X, Y)).
'owl:inverseOf'($p, $q) ==> ($p(X, Y) ==> $q(Y, X)), ($q(X, Y) ==> $p(Y, X)).
Member($p, 'owl:SymmetricProperty') ==> ($p(X, Y) ==> $p(Y, X)).
Member($p, 'owl:TransitiveProperty') ==> ($p(X, Y), $p(Y, Z) ==> $p(X, Z)).

% Two names may stand for one thing, so two values of a functional property are the same thing. They contradict
% each other only if they are literals, or are said to differ.

Member($p, 'owl:FunctionalProperty') ==>
    ($p(X, Y), $p(X, Z), Y \= Z ==> 'owl:sameAs'(Y, Z)),
    ($p(X, Y), $p(X, Z), Y @< Z, (number(Y) ; Member($p, 'owl:DatatypeProperty')) ==>
        Contradiction([$p(X, Y), $p(X, Z), Member($p, 'owl:FunctionalProperty')])).
Member($p, 'owl:InverseFunctionalProperty') ==> ($p(X, Z), $p(Y, Z), X \= Y ==> 'owl:sameAs'(X, Y)).
'owl:differentFrom'($one, $other) ==>
    ('owl:differentFrom'(X, Y), 'owl:sameAs'(X, Y) ==>
        Contradiction(['owl:sameAs'(X, Y), 'owl:differentFrom'(X, Y)])).

'owl:propertyDisjointWith'($p, $q) ==>
    ($p(X, Y), $q(X, Y) ==> Contradiction([$p(X, Y), $q(X, Y), 'owl:propertyDisjointWith'($p, $q)])).

% Classes

'owl:equivalentClass'($one, $other) ==> Inheritance($one, $other), Inheritance($other, $one).

% Disjoint classes share no member, and so no subclass that could have one. Where the axiom is stated both
% ways round, one of the two reports the conflict.

'owl:disjointWith'($one, $other) ; Member($all, 'owl:AllDisjointClasses') ==>
    ('owl:disjointWith'(C, D), (C @=< D ; \+ 'owl:disjointWith'(D, C)), Member(X, C), Member(X, D) ==>
        Contradiction([Member(X, C), Member(X, D), 'owl:disjointWith'(C, D)])),
    ('owl:disjointWith'(C, D), (C @=< D ; \+ 'owl:disjointWith'(D, C)), Inheritance(S, C), Inheritance(S, D) ==>
        Contradiction([Inheritance(S, C), Inheritance(S, D), 'owl:disjointWith'(C, D)])),
    ('owl:disjointWith'(C, D), (C @=< D ; \+ 'owl:disjointWith'(D, C)), Inheritance(C, D) ==>
        Contradiction([Inheritance(C, D), 'owl:disjointWith'(C, D)])),
    ('owl:disjointWith'(C, D), (C @=< D ; \+ 'owl:disjointWith'(D, C)), Inheritance(D, C) ==>
        Contradiction([Inheritance(D, C), 'owl:disjointWith'(C, D)])).

% DisjointCell(All, Cell) holds for each cell of the list of classes.

Member($all, 'owl:AllDisjointClasses') ==>
    ('owl:members'($all, Cell) ==> DisjointCell($all, Cell)),
    (DisjointCell(All, Cell), 'rdf:rest'(Cell, Next) ==> DisjointCell(All, Next)),
    (DisjointCell(All, One), DisjointCell(All, Other), 'rdf:first'(One, C), 'rdf:first'(Other, D), C @< D ==>
        'owl:disjointWith'(C, D)).
