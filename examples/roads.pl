% Can the van get through? Its routes share roads, and one storm can flood two of them.

stv(0.3, 0.95)::storm.
0.8::flooded(ford) :- storm.
0.4::flooded(quay) :- storm.
0.9::road(depot, ford). 0.7::road(depot, quay). 0.8::road(ford, quay).
0.9::road(ford, town).  0.6::road(quay, town).
reach(depot).
reach(To) :- reach(From), road(From, To), \+ flooded(To).

%? reach($place) => answers 4
%? reach(ford) => strength 0.6835..0.6845
