#!/usr/bin/env bash
# How these models were made. Later versions must open them, so keep them, and add new ones for a new format.
set -euo pipefail
cd "$(dirname "$0")"
hrrp=../../build/bin/hrrp
data=$(mktemp -d)

$hrrp simulate aircraft -o "$data/air" --train-rows 120 --test-rows 60 --cells 32 --bandwidth-hz 80e6
$hrrp simulate vehicles -o "$data/sea" --boats --train-rows 200 --scenes 1
[[ -e profiles.npz ]] || $hrrp convert "$data/air/test.npz" -o profiles.npz
[[ -e scenes.npz ]] || $hrrp convert "$data/sea/overlap.npz" -o scenes.npz

save() {
  [[ ! -e $1.hrrp ]] || return 0
  $hrrp train "$data/$2/train.npz" -o "$1.hrrp" "${@:4}"
  $hrrp predict "$1.hrrp" "$3.npz" -o "$1-expected.npz"
}
# Format 1.
save auto air profiles
save boundary air profiles --recipe boundary
save auto-scenes sea scenes
save pi-dbscan sea scenes --recipe pi-dbscan
# Format 2.
save auto-2 air profiles --ignore position --epochs 100
rm -r "$data"
