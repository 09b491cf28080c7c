#!/usr/bin/env bash
# Trains one short run for each candidate start, and prints its dev LAS. The rules in trainer/settings follow from it.
# Usage: bench/grid.sh PARSETUNE TRAIN DEV STEPS BATCH_WORDS
set -euo pipefail
binary=$1 train=$2 dev=$3 steps=$4 batch=$5
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

small='hidden=96 arc_dim=128'
medium='hidden=192 arc_dim=256'
for candidate in "$small dropout=0.3" "$small dropout=0.5" "$medium dropout=0.3" "$medium dropout=0.5" \
	"$small dropout=0.3 char_model=none" "$small dropout=0.3 decoder=eisner"; do
	flags=()
	for setting in layers=2 char_hidden=96 word_dropout=0.55 decoder=mst "batch_words=$batch" $candidate; do
		flags+=(--set "$setting")
	done
	score=$("$binary" train "$train" --dev "$dev" --steps "$steps" "${flags[@]}" --threads 1 --quiet --out "$scratch/model" | grep -o 'LAS .*')
	printf '%s\t%s\t%s\n' "$train" "$candidate" "$score"
done
