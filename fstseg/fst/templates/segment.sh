#!/bin/sh
# Segment UTF-8 text with OpenFst's own tools: sh segment.sh [FILE]...
#
#     words = standard( shortest path of  text ∘ utf8 ∘ fold ∘ W ∘ G )
#
# README.md, beside this script, describes the transducers.
set -eu
export LC_ALL=C

# Lines are searched together, as each tool first has to load its transducer. Blocks of this
# many bytes keep a path's cost small enough for 32-bit weights to settle close calls.
BLOCK=40000

case $0 in */*) here=${0%/*} ;; *) here=. ;; esac

fail() {
    echo "segment.sh: $1" >&2
    exit 1
}

with() { fstcompose - "$1"; }
inputs() { fstproject | fstrmepsilon; }
outputs() { fstinvert | inputs; }
best() { fstshortestpath | fstmap --map_type=rmweight; }

# The best path's folded characters, with each word's end.
search() {
    with "$here/utf8.fst" | with "$here/fold.fst" | outputs |
        with "$here/W.fst" | with "$here/G.fst" | best | inputs
}

# Each stage first gives kinds to the unknown words, and then rewrites wherever its claims hold.
apply_standard() {
    for stage in "$here"/standard/[0-9]*.fst; do
        with "$here/standard/lookup.fst" <"$work/words" | best | outputs >"$work/known"
        with "$stage" <"$work/known" | with "$here/standard/lookup.fst" |
            with "$here/standard/gates.fst" | best | outputs >"$work/words"
    done
}

# Put <CUT> among the text's own bytes so that they fold to those words, and print them.
print_words() {
    with "$here/output/cut.fst" | outputs |
        with "$here/utf8.fst" | with "$here/fold.fst" | with "$work/words" | best | inputs |
        with "$here/output/print.fst" | outputs >"$work/printed"
    farprintstrings --token_type=byte "$work/printed"
}

segment_block() {
    farcompilestrings --entry_type=file --token_type=byte --far_type=fst "$work/block" "$work/text"
    search <"$work/text" >"$work/words"
    fstprint "$work/words" >"$work/listing"
    [ -s "$work/listing" ] || fail "$1: lines $2 to $3 are not all UTF-8; convert them with iconv"
    [ ! -e "$here/standard/stages.txt" ] || apply_standard
    print_words <"$work/text"
    : >"$work/block"
}

segment_file() {
    first=1 number=0 size=0
    while IFS= read -r line || [ -n "$line" ]; do
        number=$((number + 1)) size=$((size + ${#line} + 1))
        [ $number -gt 1 ] || line=${line#"$(printf '\357\273\277')"} # A byte order mark.
        printf '%s\n' "$line" >>"$work/block"
        if [ $size -ge $BLOCK ]; then
            segment_block "$1" $first $number
            first=$((number + 1)) size=0
        fi
    done
    [ $size -eq 0 ] || segment_block "$1" $first $number
}

command -v fstcompose >/dev/null || fail "this needs OpenFst's tools: apt install libfst-tools"
work=$(command -p mktemp -d)
trap 'command -p rm -r "$work"' EXIT
trap 'exit 130' HUP INT PIPE TERM

[ $# -gt 0 ] || segment_file "standard input"
for file; do
    [ "$file" != - ] || file=/dev/stdin
    [ -r "$file" ] && [ ! -d "$file" ] || fail "$file: cannot read this file"
    segment_file "$file" <"$file"
done
