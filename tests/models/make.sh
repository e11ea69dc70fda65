#!/usr/bin/env bash
# How these models were made. Later versions must open them, so keep them, and add new ones for a new format.
set -euo pipefail
cd "$(dirname "$0")"
hrrp=../../build/bin/hrrp
data=$(mktemp -d)

$hrrp simulate aircraft -o "$data/air" --train-rows 120 --test-rows 60 --cells 32 --bandwidth-hz 80e6
$hrrp simulate vehicles -o "$data/sea" --boats --train-rows 200 --scenes 1
$hrrp convert "$data/air/test.npz" -o profiles.npz
$hrrp convert "$data/sea/overlap.npz" -o scenes.npz

save() {
  $hrrp train "$data/$2/train.npz" -o "$1.hrrp" "${@:4}"
  $hrrp predict "$1.hrrp" "$3.npz" -o "$1-expected.npz"
}
save auto air profiles
save boundary air profiles --recipe boundary
save auto-scenes sea scenes
save pi-dbscan sea scenes --recipe pi-dbscan
rm -r "$data"
