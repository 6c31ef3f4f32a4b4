#!/bin/sh
# Rebuilds the shipped portfolios of the slots given, from the candidates here and from what a short
# search by the built-in synthesizer finds. Run it at the root of the repository, then build geak again.
set -eu
runs=$(mktemp -d)
for slot in "$@"; do
	kind=${slot%.*}
	geak evolve "$slot" --method eohs --evals 40 --fuel 2e8 --test "$kind:rue:50" --run "$runs/$slot-search"
	geak evolve "$slot" --method select --fuel 3e8 --test "$kind:rue:50" --run "$runs/$slot" \
		--train "$kind:all:200x3@1001" --train "$kind:all:80x2@1002" \
		--from "$runs/$slot-search/portfolio.gk" --from "examples/candidates/$slot" \
		--from "examples/heuristics/$kind-${slot#*.}.gk" --origin model-written
	cp "$runs/$slot/portfolio.gk" "schemas/$slot.gk"
done
rm -r "$runs"
