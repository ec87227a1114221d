#include "logic/library.hpp"

#include "credence/atomspace/copy_atom.hpp"
#include "credence/io/reader.hpp"
#include "logic/body_reader.hpp"

namespace credence::logic {
namespace {

/// A clause with many answers for one list keeps that list in a variable, or each answer would build it
/// again.
constexpr std::string_view library_text = R"prolog(
member(X, [X|_]).
member(X, L) :- L = [_|T], member(X, T).
memberchk(X, [Y|T]) :- X = Y ; X \= Y, memberchk(X, T).
append([], L, L).
append([H|T], L, [H|R]) :- append(T, L, R).
append([], []).
append([L|Ls], All) :- append(L, Rest, All), append(Ls, Rest).
prefix(Part, Whole) :- append(Part, _, Whole).
select(X, [X|T], T).
select(X, [H|T], [H|R]) :- select(X, T, R).
permutation([], []).
permutation(L, [H|T]) :- nonvar(L), select(H, L, R), permutation(R, T).
permutation(L, [H|T]) :- var(L), permutation([H|T], L).
reverse(L, R) :- reverse(L, [], R).
reverse([], R, R).
reverse([H|T], Done, R) :- reverse(T, [H|Done], R).
nth0(0, [X|_], X).
nth0(N, L, X) :- L = [_|T], nth0(M, T, X), N is M + 1.
nth1(N, L, X) :- nth0(M, L, X), N is M + 1.
last([X], X).
last([_|T], X) :- last(T, X).
nextto(X, Y, [X, Y|_]).
nextto(X, Y, L) :- L = [_|T], nextto(X, Y, T).
numlist(Low, High, L) :- findall(N, between(Low, High, N), L).
sum_list([], 0).
sum_list([H|T], S) :- sum_list(T, R), S is R + H.
sumlist(L, S) :- sum_list(L, S).
max_list([X], X).
max_list([H|T], M) :- max_list(T, R), M is max(H, R).
min_list([X], X).
min_list([H|T], M) :- min_list(T, R), M is min(H, R).
delete([], _, []).
delete([H|T], X, L) :- H \= X, delete(T, X, R), L = [H|R] ; \+ H \= X, delete(T, X, L).
subtract([], _, []).
subtract([H|T], B, L) :- memberchk(H, B), subtract(T, B, L) ; \+ memberchk(H, B), subtract(T, B, R), L = [H|R].
intersection(A, B, L) :- subtract(A, B, Only), subtract(A, Only, L).
union(A, B, L) :- subtract(A, B, Only), append(Only, B, L).
subset(A, B) :- subtract(A, B, []).
list_to_set([], []).
list_to_set([H|T], [H|R]) :- delete(T, H, Rest), list_to_set(Rest, R).
flatten([], []).
flatten([H|T], L) :- flatten(H, F), flatten(T, R), append(F, R, L).
flatten(X, [X]) :- \+ is_list(X).
)prolog";

/// The clauses in a space of their own, so that they are no part of any base.
struct ParsedLibrary {
  ParsedLibrary()
      : clauses(Reader(space).load_text(library_text, "library", {.format = Format::Prolog}).stated) {}

  AtomSpace space;
  std::vector<AtomId> clauses;
};

}  // namespace

std::optional<RelationId> Library::find(const Signature& signature) {
  if (const auto found = added_.find(signature); found != added_.end()) return found->second;
  static const ParsedLibrary parsed;
  AtomSpace& space = rules_.values().space();

  std::optional<RelationId> relation;
  for (std::uint32_t place = 0; place < parsed.clauses.size(); ++place) {
    const AtomId clause = parsed.clauses[place];
    const bool is_fact = parsed.space.type(clause) != Type::CausalRule;
    const AtomId head = is_fact ? clause : parsed.space.children(clause)[1];
    const Signature own = signature_of(parsed.space, head);
    if (own.arity != signature.arity || parsed.space.name(own.head) != space.name(signature.head)) continue;
    if (!relation) {
      relation = added_[signature] = rules_.add_relation({.arity = signature.arity});
      rules_.edit(*relation).is_library = true;
    }

    TermReader terms(rules_.values());
    Rule rule{
        .relation = *relation,
        .arguments = tuple_of(rules_.values(), terms.data(copy_atom(parsed.space, head, space))).arguments,
        .place = place};
    const Terms body =
        is_fact ? Terms{}
                : Terms{terms.formula(copy_atom(parsed.space, parsed.space.children(clause)[0], space))};
    BodyReader(rules_, *this, terms, Dialect::Library, AtomId::none).read(rule, body);
    rules_.add(std::move(rule));
  }
  return relation;
}

}  // namespace credence::logic
