#!/bin/sh
# Rebuilds the shipped portfolios of the tasks given, from the candidates here and from what a short
# search by the built-in synthesizer finds. Run it at the root of the repository, then build geak again.
set -eu
runs=$(mktemp -d)

# short EVALS SIZE FUEL SPEC...: a search by eoh, then a choice of SIZE members on the SPECs.
short() {
	search="--method eoh --evals $1 --size 2 --fuel 5e7" select="--size $2 --fuel $3" test="${4%@*}@1000"
	shift 3
	train=$*
}

for task in "$@"; do
	kind=${task%.*}
	search="--size 3" select="--size 3 --fuel 4e8" test="$kind:20"
	case $task in
	bpp.online) short 60 5 3e8 bpp:5000x3@1001 bpp:500x6@1002 ;;
	knapsack.greedy) short 100 3 3e8 knapsack:100x32@1001 knapsack:500x8@1002 ;;
	capset.greedy) short 200 2 3e8 capset:8 capset:7 ;;
	admissible.greedy) short 200 2 3e8 admissible:15x10 admissible:18x12 admissible:6x6 ;;
	circles.pack) short 6 1 2e10 circles:10 circles:16 ;;
	jssp.dispatch) short 100 2 3e8 jssp:15x15x4@1001 jssp:30x20x2@1002 jssp:50x15x2@1003 ;;
	flowshop.gls) short 8 3 3e8 flowshop:20x20x4@1001 flowshop:50x10x2@1002 flowshop:50x20x2@1003 ;;
	op.aco) train="op:50x12@1001 op:200x4@1002" ;;
	mkp.aco) train="mkp:100x24@1001 mkp:500x4@1002" ;;
	bpp.aco) search="$search --evals 40" train="bpp:falkenauer:500x4@1001 bpp:falkenauer:120x8@1002 bpp:300x2@1003" ;;
	vrptw.greedy) train="vrptw:all:100@1001 vrptw:all:50@1002" ;;
	cvrp.lns) search="$search --evals 40" train="cvrp:all:100@1001" ;;
	tsp.update) search="$search --evals 40" train="tsp:all:200@1001" ;;
	*)
		search="--method eohs --evals 40 --fuel 2e8 --test $kind:rue:50"
		select="--fuel 3e8 --from examples/heuristics/$kind-${task#*.}.gk"
		train="$kind:all:200x3@1001 $kind:all:80x2@1002"
		;;
	esac
	geak evolve "$task" $search --run "$runs/$task-search"
	geak evolve "$task" --method select --run "$runs/$task" --test "$test" --train $train \
		--from "$runs/$task-search/portfolio.gk" --from "examples/candidates/$task" $select --origin model-written
	cp "$runs/$task/portfolio.gk" "schemas/$task.gk"
done
rm -r "$runs"
